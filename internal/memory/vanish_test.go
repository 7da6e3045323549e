package memory

import (
	"testing"

	"memvault/index"
	"memvault/vault"
)

func TestANoteThatVanishesMidReadIsLeftOut(t *testing.T) {
	for _, variable := range []string{"HOME", "USERPROFILE", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "AppData", "LocalAppData"} {
		t.Setenv(variable, t.TempDir())
	}
	m, err := Open(Options{Dir: t.TempDir(), Vault: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	gone, staying := &vault.Note{Title: "Wombat one"}, &vault.Note{Title: "Wombat two"}
	if err := m.Save(gone, staying); err != nil {
		t.Fatal(err)
	}
	err = m.read(index.Stat, func(r *reader) error {
		if err := m.Vault.Remove(gone.Name); err != nil {
			return err
		}
		notes, err := r.search(Query{Text: "wombat", Whole: true})
		if len(notes) != 1 || notes[0].ID != staying.ID {
			t.Errorf("got %+v", notes)
		}
		return err
	})
	if err != nil {
		t.Error(err)
	}
}
