package repo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// mirrorRef holds the remote's default branch in a mirror.
const mirrorRef = "refs/heads/mirror"

// A Mirror is a bare repository of our own that holds the newest commit of a
// remote's default branch, with no file's content until that is asked for.
type Mirror struct {
	Repo
}

// OpenMirror returns the mirror of url in dir, which it creates if need be.
func OpenMirror(ctx context.Context, dir, url string) (*Mirror, error) {
	m := &Mirror{Repo{Root: dir, GitDir: dir, CommonDir: dir}}
	if _, err := os.Stat(filepath.Join(dir, "shallow")); err == nil && m.origin(ctx) == url {
		return m, nil
	}
	if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(dir, 0o700)); err != nil {
		return nil, err
	}
	// Only a clone learns the remote's hash function.
	_, err := m.online(ctx, "", "clone", "--bare", "--template=", "--origin=origin", "--single-branch", "--no-tags",
		"--depth=1", "--filter=blob:none", "--config=gc.autoDetach=false", "--config=maintenance.autoDetach=false",
		"--config=protocol.version=2", "--config=core.hooksPath="+os.DevNull,
		"--config=http.lowSpeedLimit=1", "--config=http.lowSpeedTime=60", "--", url, ".")
	return m, err
}

func (m *Mirror) origin(ctx context.Context) string {
	url, _ := m.online(ctx, "", "config", "--get", "remote.origin.url")
	return strings.TrimSpace(url)
}

// Fetch brings the mirror up to date, and returns the hash of its commit.
func (m *Mirror) Fetch(ctx context.Context) (string, error) {
	// The caller's lock covers the mirror, so git's own were left by a killed run.
	for _, name := range []string{"shallow", mirrorRef} {
		_ = os.Remove(filepath.Join(m.GitDir, name+".lock"))
	}
	if _, err := m.online(ctx, "", "fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--update-head-ok",
		"--depth=1", "--filter=blob:none", "origin", "+HEAD:"+mirrorRef); err != nil {
		return "", err
	}
	commit, err := m.online(ctx, "", "rev-parse", "--verify", mirrorRef)
	return strings.TrimSpace(commit), err
}

// Absent returns the files of a commit whose content has not been downloaded.
// If there is none in a new mirror, the server does not honour filters.
func (m *Mirror) Absent(ctx context.Context, commit string) (map[string]bool, error) {
	out, err := m.online(ctx, "", "rev-list", "--objects", "--quiet", "--missing=print", commit)
	hashes := map[string]bool{}
	for line := range strings.FieldsSeq(out) {
		hashes[strings.TrimPrefix(line, "?")] = true
	}
	return hashes, err
}

// Download gets the content of files in one request.
func (m *Mirror) Download(ctx context.Context, hashes []string) error {
	if len(hashes) == 0 {
		return nil
	}
	// Without negotiation, or the server would think that having the commit is having its files.
	_, err := m.online(ctx, strings.Join(hashes, "\n")+"\n", "-c", "fetch.negotiationAlgorithm=noop",
		"fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--filter=blob:none", "--stdin", "origin")
	return err
}

func (m *Mirror) online(ctx context.Context, stdin string, args ...string) (string, error) {
	c := call{args: args, stdin: strings.NewReader(stdin), online: true}
	if args[0] != "clone" {
		c.env = []string{"GIT_DIR=" + m.GitDir} // for those who set safe.bareRepository
	}
	out, err := m.run(ctx, c)
	if failed, ok := errors.AsType[*GitError](err); ok {
		_, cause, _ := strings.Cut(failed.Stderr, "fatal: ")
		cause, _, _ = strings.Cut(cause, "\n")
		if cause != "" {
			return "", fmt.Errorf("git: %s", cause)
		}
	}
	return out, err
}
