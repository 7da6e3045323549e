package viewer

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"memvault/index"
	"memvault/internal/memory"
	"memvault/internal/repo/repotest"
	"memvault/internal/workspace"
)

// Notes of the example vault.
const (
	cents    = "k7f3q9d2mx"
	floats   = "b4n8w2j6hs"
	oneCent  = "m2x8rd5vqe"
	deadlock = "qcettf"
)

const token = "open"

// A shop is a repository with the example vault and its code, all committed.
type shop struct {
	*repotest.Tree
	t       *testing.T
	memory  *memory.Store
	handler http.Handler
}

func emptyShop(t *testing.T) *shop {
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "AppData"} {
		t.Setenv(name, t.TempDir())
	}
	s := &shop{Tree: repotest.New(t), t: t}
	s.Write(".memory/config.yaml", "format: 1\nproject: shop\n")
	options := memory.Options{Options: workspace.Options{Dir: s.Dir}}
	var err error
	s.memory, err = memory.Open(options)
	s.check(err)
	s.handler = New(&Library{Options: options}, token)
	return s
}

func newShop(t *testing.T) *shop {
	s := emptyShop(t)
	s.check(os.RemoveAll(filepath.Join(s.Dir, ".memory")))
	s.check(os.CopyFS(filepath.Join(s.Dir, ".memory"), os.DirFS("../../.memory-example")))
	s.check(s.memory.Read(t.Context(), index.Stat, func(v *memory.View) error {
		for d := range v.Notes().All(index.Filter{}) {
			for _, file := range d.Note().Files {
				s.Write(file, "")
			}
		}
		return nil
	}))
	code, err := txtar.ParseFile("testdata/shop.txtar")
	s.check(err)
	for _, file := range code.Files {
		s.Write(file.Name, string(file.Data))
	}
	s.anchor(cents, "checkout/total.go:8-16")
	s.anchor(deadlock, "stock/reserve.go:3-7")
	s.Commit("Charge the total in cents")
	return s
}

func (s *shop) anchor(id, lines string) {
	s.t.Helper()
	_, err := s.memory.Edit(s.t.Context(), id, memory.Changes{AddFiles: []string{lines}})
	s.check(err)
}

func (s *shop) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *shop) request(method, address string) (status int, body string) {
	response := httptest.NewRecorder()
	request := httptest.NewRequest(method, "http://127.0.0.1:37777"+address, http.NoBody)
	request.URL.RawQuery += "&token=" + token
	s.handler.ServeHTTP(response, request)
	data, _ := io.ReadAll(response.Body)
	return response.Code, string(data)
}

func (s *shop) get(address string) string {
	s.t.Helper()
	status, body := s.request(http.MethodGet, address)
	if status != http.StatusOK {
		s.t.Fatalf("%s: status %d\n%s", address, status, body)
	}
	return body
}

// listed returns the ids of the notes that a page lists.
func (s *shop) listed(address string) []string {
	s.t.Helper()
	return submatches(`data-id="([^"]*)"`, s.get(address))
}

func submatches(pattern, text string) []string {
	var found []string
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}
