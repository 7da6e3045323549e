package embed

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"memvault/internal/fsutil"
)

// A release is one revision of a model on the hub.
type release struct {
	repo, commit string
	sums         map[string]string // the SHA-256 of each file that has a known one
}

// pinned returns the models that memvault was measured with, by short or full name.
func pinned(name string) (release, bool) {
	const (
		englishCommit      = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
		multilingualCommit = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
		meanPooling        = "4be450dde3b0273bb9787637cfbd28fe04a7ba6ab9d36ac48e92b11e350ffc23"
	)
	for short, r := range map[string]release{
		"english": {"sentence-transformers/all-MiniLM-L6-v2", englishCommit, map[string]string{
			configFile:    "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41",
			poolingFile:   meanPooling,
			tokenizerFile: "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
			weightsFile:   "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
		}},
		"multilingual": {"sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", multilingualCommit, map[string]string{
			configFile:    "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e",
			poolingFile:   meanPooling,
			tokenizerFile: "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
			weightsFile:   "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
		}},
	} {
		for _, known := range []string{short, r.repo, filepath.Base(r.repo)} {
			if strings.EqualFold(name, known) {
				return r, true
			}
		}
	}
	return release{}, false
}

// DefaultModel is the model to pull when the user names none.
const DefaultModel = "english"

// Progress is told of each download, and returns a writer that is given its
// bytes, to count them. The size is -1 if it is unknown.
type Progress func(file string, size int64) io.Writer

// Pull makes a model the one that Open(dir) returns, and returns its name.
// The source is "english", "multilingual", a folder, or OWNER/NAME[@REVISION]
// on the hub. If it fails, the model that was in dir stays.
func Pull(ctx context.Context, dir, source string, progress Progress) (string, error) {
	unlock, err := fsutil.Lock(filepath.Join(dir, "lock"), 0)
	if err != nil {
		return "", fmt.Errorf("cannot start a pull; is another running? %w", err)
	}
	defer unlock()

	downloads := filepath.Join(dir, "downloads")
	name, folder, err := locate(ctx, source, downloads, progress)
	if err != nil {
		return "", err
	}
	m, err := convert(folder)
	if err == nil {
		m.Title = name
		err = m.install(dir)
	}
	if err != nil {
		err = fmt.Errorf("cannot use %s as a model: %w", source, err)
	}
	return name, errors.Join(err, os.RemoveAll(downloads))
}

// locate returns the name of a source, and a folder that holds its files.
func locate(ctx context.Context, source, downloads string, progress Progress) (name, folder string, err error) {
	hub := hubFromEnvironment()
	r, known := pinned(source)
	// A folder that only happens to be called "english" is not a model.
	info, err := os.Stat(source)
	isFolder := err == nil && info.IsDir()
	if isFolder && (!known || fsutil.Exists(filepath.Join(source, configFile))) {
		folder, err = filepath.Abs(source)
		return filepath.Base(folder), folder, err
	}
	if !known {
		if !regexp.MustCompile(`^\w[\w.-]*/\w[\w.-]*(@[\w./-]+)?$`).MatchString(source) {
			return "", "", fmt.Errorf("%q is no folder and no model; give english, multilingual, a folder, or OWNER/NAME on Hugging Face",
				source)
		}
		if r, err = hub.resolve(ctx, source); err != nil {
			return "", "", err
		}
	}
	folder, err = hub.fetch(ctx, r, downloads, progress)
	return r.repo, folder, err
}
