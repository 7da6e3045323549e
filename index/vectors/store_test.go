package vectors

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"memvault/vault"
)

func key(id string, version int) Key {
	return KeyOf(id, vault.DigestOf(fmt.Append(nil, version)))
}

func open(t *testing.T, dir string) *Store {
	t.Helper()
	s := Open(dir)
	t.Cleanup(s.Close)
	return s
}

func add(t *testing.T, s *Store, k Key, vector ...float32) {
	t.Helper()
	if err := s.Add([]Key{k}, [][]float32{vector}); err != nil {
		t.Error(err)
	}
}

func TestCompareDiscountsWhatAllShare(t *testing.T) {
	s := open(t, t.TempDir())
	for i := range 100 {
		add(t, s, key("up", i), 0.8, 0.6)
		add(t, s, key("down", i), 0.8, -0.6)
	}
	compare := s.Compare([]float32{0.8, 0.6})
	up, _ := compare(key("up", 7))
	down, _ := compare(key("down", 7))
	if _, known := compare(key("up", 100)); known || math.Abs(up-1) > 0.01 || down > -0.9 {
		t.Errorf("same: %v, opposite: %v, unknown key found: %v", up, down, known)
	}
}

func TestWritersShareAStore(t *testing.T) {
	dir := t.TempDir()
	var writers sync.WaitGroup
	for w := range 4 {
		s := open(t, dir)
		writers.Go(func() {
			for i := range 20 {
				add(t, s, key(fmt.Sprint(w%2), i), 1, 0)
			}
		})
	}
	writers.Wait()
	if s := open(t, dir); s.count != 40 || !s.Has(key("0", 19)) || !s.Has(key("1", 0)) {
		t.Errorf("got %d vectors, want each of 40 once", s.count)
	}
}

func TestDamageOnlyLosesVectors(t *testing.T) {
	for _, file := range []string{headFile, keysFile, dataFile} {
		for name, spoil := range map[string]func([]byte) []byte{
			"cut":     func(b []byte) []byte { return b[:len(b)/2] },
			"emptied": func([]byte) []byte { return nil },
			"changed": func(b []byte) []byte { b[len(b)-1]++; return b },
		} {
			dir, k := t.TempDir(), key("a", 1)
			s := Open(dir)
			add(t, s, k, 1, 0)
			s.Close()
			data, _ := os.ReadFile(filepath.Join(dir, file))
			if err := os.WriteFile(filepath.Join(dir, file), spoil(data), 0o600); err != nil {
				t.Fatal(err)
			}
			s = open(t, dir)
			trusted := s.Has(k)
			if add(t, s, k, 1, 0); trusted || !s.Has(k) {
				t.Errorf("%s %s: trusted %v, mended %v", file, name, trusted, s.Has(k))
			}
		}
	}
}

func TestNewLengthReplacesAll(t *testing.T) {
	s := open(t, t.TempDir())
	add(t, s, key("a", 1), 1, 0)
	add(t, s, key("b", 1), 1, 0, 0)
	if s.Has(key("a", 1)) || !s.Has(key("b", 1)) {
		t.Error("vectors of two lengths were mixed")
	}
}

func TestWipe(t *testing.T) {
	s := open(t, t.TempDir())
	for _, k := range []Key{key("a", 1), key("b", 1), key("a", 2)} {
		add(t, s, k, 1, 0)
	}
	if err := s.Wipe("a"); err != nil || s.Has(key("a", 1)) || s.Has(key("a", 2)) || !s.Has(key("b", 1)) {
		t.Errorf("wrong vectors are left; error %v", err)
	}
}
