package embed

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"memvault/index/embed/embedtest"
)

func quiet(string, int64) io.Writer { return io.Discard }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func pulled(t testing.TB, source string) *Model {
	t.Helper()
	dir := t.TempDir()
	if _, err := Pull(t.Context(), dir, source, quiet); err != nil {
		t.Fatal(err)
	}
	m := must(Open(dir))
	t.Cleanup(func() { _ = m.Close() })
	if err := m.Verify(); err != nil {
		t.Fatal(err)
	}
	return m
}

func tinyModel(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	if err := embedtest.WriteModel(dir, "car automobile", "money cents", "pay", "##ment"); err != nil {
		t.Fatal(err)
	}
	return dir
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Fatalf("got error %v, want one with %q", err, text)
	}
}

// A fakeHub serves a tiny model as any repository, and can spoil its weights.
type fakeHub struct {
	files, fault, lastRange, lastToken string
}

const commit = "0123456789012345678901234567890123456789"

func (h *fakeHub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	file := strings.SplitN(r.URL.Path, "/", 6)[5]
	data, err := os.ReadFile(filepath.Join(h.files, file))
	if err != nil {
		http.NotFound(w, r)
		return
	}
	h.lastRange, h.lastToken = r.Header.Get("Range"), r.Header.Get("Authorization")
	w.Header().Set("X-Repo-Commit", commit)
	w.Header().Set("X-Linked-Etag", fmt.Sprintf(`"%x"`, sha256.Sum256(data)))
	if file == weightsFile && r.Method == http.MethodGet {
		switch h.fault {
		case "cut":
			w.Header().Set("Content-Length", fmt.Sprint(len(data)))
			_, _ = w.Write(data[:5000])
			return
		case "flip":
			data[len(data)-1]++
		}
	}
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(data))
}

func startHub(t *testing.T) *fakeHub {
	t.Helper()
	h := &fakeHub{files: tinyModel(t)}
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	t.Setenv("HF_ENDPOINT", server.URL+"/")
	t.Setenv("HF_HOME", t.TempDir())
	t.Setenv("HF_HUB_CACHE", "")
	t.Setenv("HF_HUB_OFFLINE", "")
	t.Setenv("HF_TOKEN", "made-up")
	return h
}

func TestPullResumes(t *testing.T) {
	hub, dir := startHub(t), t.TempDir()
	hub.fault = "cut"
	_, err := Pull(t.Context(), dir, "acme/tiny", quiet)
	wantError(t, err, "interrupted")
	if _, err := Open(dir); !errors.Is(err, ErrNoModel) {
		t.Fatalf("after a failed pull, Open gave %v", err)
	}
	hub.fault = ""
	must(Pull(t.Context(), dir, "acme/tiny", quiet))
	if hub.lastRange != "bytes=5000-" || hub.lastToken != "Bearer made-up" {
		t.Errorf("asked for range %q with token %q", hub.lastRange, hub.lastToken)
	}
	m := must(Open(dir))
	defer func() { _ = m.Close() }()
	if m.Name() != "acme/tiny" || m.ID() != pulled(t, hub.files).ID() {
		t.Errorf("got model %s, %s; want the ID of the same files in a folder", m.Name(), m.ID())
	}
}

func TestHubVariables(t *testing.T) {
	startHub(t)
	t.Setenv("HF_HOME", "~/models")
	t.Setenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "YES")
	if h := hubFromEnvironment(); h.token != "" || h.cache != filepath.Join(must(os.UserHomeDir()), "models", "hub") {
		t.Errorf("got %+v", h)
	}
}

func TestPullChecksSums(t *testing.T) {
	hub, dir := startHub(t), t.TempDir()
	must(Pull(t.Context(), dir, hub.files, quiet))
	_, err := Pull(t.Context(), dir, DefaultModel, quiet)
	wantError(t, err, "checksum")
	hub.fault = "flip"
	_, err = Pull(t.Context(), dir, "acme/tiny", quiet)
	wantError(t, err, "checksum")
	if err := must(Open(dir)).Close(); err != nil {
		t.Errorf("the earlier model is lost: %v", err)
	}
	hub.fault = ""
	must(Pull(t.Context(), dir, "acme/tiny", quiet))
}

func TestPullOffline(t *testing.T) {
	hub := startHub(t)
	t.Setenv("HF_HUB_OFFLINE", "1")
	_, err := Pull(t.Context(), t.TempDir(), "acme/tiny@"+commit, quiet)
	wantError(t, err, "HF_HUB_OFFLINE")
	if err := os.CopyFS(filepath.Join(os.Getenv("HF_HOME"), "hub/models--acme--tiny/snapshots", commit), os.DirFS(hub.files)); err != nil {
		t.Fatal(err)
	}
	pulled(t, "acme/tiny@"+commit)
}

func TestPullRefusesBrokenFolders(t *testing.T) {
	for _, c := range []struct{ file, old, with, want string }{
		{configFile, `"bert"`, `"mpnet"`, "only BERT"},
		{configFile, `"hidden_size":64`, `"hidden_size":63`, "sizes"},
		{configFile, `"hidden_size":64`, `"hidden_size":128`, "lacks embeddings"},
		{tokenizerFile, "[CLS]", "other", "lacks [CLS]"},
		{tokenizerFile, "{", "<", "tokenizer.json: invalid"},
		{weightsFile, "{", "version https", "Git LFS"},
		{weightsFile, strings.Repeat("\x00", 4000), "", "cut short"},
	} {
		dir := tinyModel(t)
		path := filepath.Join(dir, c.file)
		if err := os.WriteFile(path, bytes.Replace(must(os.ReadFile(path)), []byte(c.old), []byte(c.with), 1), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := Pull(t.Context(), t.TempDir(), dir, quiet)
		wantError(t, err, c.want)
	}
	_, err := Pull(t.Context(), t.TempDir(), "./no/such/folder", quiet)
	wantError(t, err, "no folder and no model")
}

func TestDamagedModelFile(t *testing.T) {
	dir := t.TempDir()
	must(Pull(t.Context(), dir, tinyModel(t), quiet))
	path := must(filepath.Glob(filepath.Join(dir, "*"+extension)))[0]
	whole := must(os.ReadFile(path))
	flipped := bytes.Clone(whole)
	flipped[len(whole)/2]++
	for _, data := range [][]byte{nil, whole[:30], whole[:len(whole)-1], flipped} {
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		m, err := Open(dir)
		if err == nil {
			err = errors.Join(m.Verify(), m.Close())
		}
		wantError(t, err, "damaged")
	}
}
