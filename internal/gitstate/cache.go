package gitstate

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"memvault/internal/fsutil"
)

// A cache is a folder of answers, one a file so that none is read in vain. It
// may be missing, damaged or read-only: answers are then worked out afresh.
type cache string

func (c cache) path(name string) string {
	if c == "" {
		return ""
	}
	return filepath.Join(string(c), filepath.FromSlash(name))
}

func (c cache) load(name string, value any) bool {
	data, err := os.ReadFile(c.path(name))
	return err == nil && json.Unmarshal(data, value) == nil
}

func (c cache) store(name string, value any) {
	if data, err := json.Marshal(value); err == nil {
		c.write(name, data)
	}
}

func (c cache) write(name string, data []byte) {
	if c != "" && os.MkdirAll(filepath.Dir(c.path(name)), 0o700) == nil {
		_ = fsutil.WriteCache(c.path(name), data)
	}
}

// cached returns the answer stored under name if it was worked out for the
// same signature, and otherwise the one that work gives.
func cached[T any](c cache, name, sig string, work func() (T, error)) (T, error) {
	var entry struct {
		Sig    string
		Answer T
	}
	if c.load(name, &entry) && entry.Sig == sig {
		return entry.Answer, nil
	}
	answer, err := work()
	if err == nil {
		entry.Sig, entry.Answer = sig, answer
		c.store(name, entry)
	}
	return answer, err
}

// keepOnly removes the entries of a folder of the cache, but for those named.
func (c cache) keepOnly(folder string, names ...string) {
	entries, _ := os.ReadDir(c.path(folder))
	for _, entry := range entries {
		if !slices.Contains(names, folder+"/"+entry.Name()) {
			_ = os.Remove(filepath.Join(c.path(folder), entry.Name()))
		}
	}
}
