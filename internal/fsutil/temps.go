package fsutil

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// RemoveTemps deletes the unfinished files that killed writers left in dir:
// those that hold the text own, and those too old to be a running writer's.
func RemoveTemps(dir, own string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if name := entry.Name(); len(name) == len(".123456789012.tmp") && name[0] == '.' && strings.HasSuffix(name, ".tmp") {
			path := filepath.Join(dir, name)
			data, _ := os.ReadFile(path)
			if info, err := entry.Info(); err == nil && (bytes.Contains(data, []byte(own)) || time.Since(info.ModTime()) > time.Minute) {
				_ = os.Remove(path)
			}
		}
	}
}
