package memory

import (
	"os"
	"path/filepath"
	"testing"

	"memvault/index"
)

func TestAGuestSeesNoDocumentThatGitIgnores(t *testing.T) {
	s := newStore(t)
	s.Root = t.TempDir()
	s.Config.Sources = []string{"docs", "memory-bank"}
	for file, text := range map[string]string{".gitignore": "memory-bank/\n", "docs/a.md": "Wombat", "memory-bank/b.md": "Wombat"} {
		file = filepath.Join(s.Root, file)
		check(t, os.MkdirAll(filepath.Dir(file), 0o755))
		check(t, os.WriteFile(file, []byte(text), 0o644))
	}
	for audience, want := range map[Audience]int{{}: 2, {Guest: true}: 1} {
		check(t, s.For(audience).ReadWithDocuments(t.Context(), index.Stat, func(v *View) error {
			found, err := v.Search(Query{Text: "wombat", Keyword: true})
			if len(found) != want {
				t.Errorf("%+v finds %d documents, want %d", audience, len(found), want)
			}
			return err
		}))
	}
}
