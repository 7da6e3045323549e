package vault

import (
	"os"
	"testing"
)

func TestAWriteOutlastsItsFolder(t *testing.T) {
	v, pruned := &Vault{Dir: t.TempDir()}, false
	err := v.inFolders(map[string]bool{"observations/2027-01": true}, func() error {
		if !pruned {
			pruned = os.RemoveAll(v.Path("observations")) == nil
		}
		return os.WriteFile(v.Path("observations/2027-01/a.md"), nil, 0o600)
	})
	if err != nil || !pruned {
		t.Errorf("got %v", err)
	}
}
