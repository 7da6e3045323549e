// Package fsutil holds the file operations that every layer needs. It writes
// files so that a crash never leaves half of one.
package fsutil

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// WriteFile replaces the file at path in one step, and returns once it is on
// disk. A file that exists keeps its permissions. A symlink is replaced, not
// followed.
func WriteFile(path string, data []byte, perm fs.FileMode) error {
	if err := replace(path, data, perm, true); err != nil {
		return err
	}
	syncDir(filepath.Dir(path))
	return nil
}

// WriteCache is WriteFile without the wait for the disk, for a file that can
// be made again if a power cut empties it.
func WriteCache(path string, data []byte) error {
	return replace(path, data, 0o600, false)
}

// A File is a path and what is to be written there.
type File struct {
	Path string
	Data []byte
}

// WriteFiles is WriteFile for many files, waiting for the disk once for all.
func WriteFiles(files []File, perm fs.FileMode) (err error) {
	if len(files) == 1 {
		return WriteFile(files[0].Path, files[0].Data, perm)
	}
	temps := make([]string, 0, len(files))
	defer func() {
		if err != nil {
			for _, temp := range temps {
				_ = os.Remove(temp)
			}
		}
	}()
	for _, file := range files {
		temp, err := writeTemp(file.Path, file.Data, perm, false)
		if err != nil {
			return err
		}
		temps = append(temps, temp)
	}
	if err := syncFiles(temps); err != nil {
		return err
	}
	dirs := map[string]bool{}
	for i, file := range files {
		if err := Rename(temps[i], file.Path); err != nil {
			return err
		}
		dirs[filepath.Dir(file.Path)] = true
	}
	for dir := range dirs {
		syncDir(dir)
	}
	return nil
}

// Append adds data to the end of a private file in one write.
func Append(path string, data []byte) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, f.Close())
}

func replace(path string, data []byte, perm fs.FileMode, sync bool) error {
	temp, err := writeTemp(path, data, perm, sync)
	if err != nil {
		return err
	}
	if err := Rename(temp, path); err != nil {
		_ = os.Remove(temp)
		return err
	}
	return nil
}

// writeTemp writes a hidden file beside path, as a rename cannot cross disks.
func writeTemp(path string, data []byte, perm fs.FileMode, sync bool) (string, error) {
	temp := filepath.Join(filepath.Dir(path), "."+rand.Text()[:12]+".tmp")
	f, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return "", &fs.PathError{Op: "write", Path: path, Err: errors.Unwrap(err)}
	}
	if old, statErr := os.Lstat(path); statErr == nil && old.Mode().IsRegular() {
		_ = f.Chmod(old.Mode().Perm())
	}
	_, err = f.Write(data)
	if err == nil && sync {
		err = f.Sync()
	}
	if err = errors.Join(err, f.Close()); err != nil {
		_ = os.Remove(temp)
		return "", err
	}
	return temp, nil
}

// syncDir makes a rename durable where the system can: Windows cannot.
func syncDir(dir string) {
	if f, err := os.Open(dir); err == nil {
		_ = f.Sync()
		_ = f.Close()
	}
}

func syncEach(paths []string, sync func(*os.File) error) error {
	for _, path := range paths {
		f, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		if err := errors.Join(sync(f), f.Close()); err != nil {
			return err
		}
	}
	return nil
}
