package fsutil

import (
	"path/filepath"
	"runtime"
	"testing"
)

func TestWithin(t *testing.T) {
	for file, want := range map[string]string{
		"/shop":            ".",
		"/shop/cart/a.go":  "cart/a.go",
		"/shop/..hidden":   "..hidden",
		"/shop/../secrets": "",
		"/shopping/a.go":   "",
		"/":                "",
		"a.go":             "",
	} {
		got, inside := Within(filepath.FromSlash("/shop"), filepath.FromSlash(file))
		if filepath.ToSlash(got) != want || inside != (want != "") {
			t.Errorf("%s: got %q and %v, want %q", file, got, inside, want)
		}
	}
}

func TestWithinComposesAccentsWhereGitDoes(t *testing.T) {
	want := "cafe\u0301.md"
	if runtime.GOOS == "darwin" {
		want = "caf\u00e9.md"
	}
	if got, _ := Within("shop", filepath.Join("shop", "cafe\u0301.md")); got != want {
		t.Errorf("got %+q, want %+q", got, want)
	}
}
