package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestUpgrade runs the scripts in testdata/upgrade, in a home folder that an
// earlier release has worked in.
func TestUpgrade(t *testing.T) {
	home, err := zip.OpenReader("testdata/upgrade/home.zip")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = home.Close() })
	params := scriptParams(t)
	params.Dir = "testdata/upgrade"
	setUp := params.Setup
	params.Setup = func(env *testscript.Env) error {
		if err := setUp(env); err != nil {
			return err
		}
		return unpackHome(home, env.Getenv("HOME"))
	}
	testscript.Run(t, params)
}

// unpackHome also corrects the one file that names the folder by its whole path.
func unpackHome(home fs.FS, dir string) error {
	if err := os.CopyFS(dir, home); err != nil {
		return err
	}
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return err
	}
	file := filepath.Join(dir, "shop/.git/memvault/wiring.json")
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	return os.WriteFile(file, bytes.ReplaceAll(data, []byte("/tmp/release/home"), []byte(filepath.ToSlash(dir))), 0o600)
}
