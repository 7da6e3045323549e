package repo

import "testing"

func FuzzDecodeTree(f *testing.F) {
	f.Add([]byte("100644 a.md\x0001234567890123456789" + "40000 b\x0001234567890123456789"))
	f.Add([]byte("100644 cut\x000123"))
	f.Fuzz(func(t *testing.T, data []byte) {
		entries, _ := decodeTree(data, 20)
		for _, entry := range entries {
			if entry.Path == "" || len(entry.Hash) != 40 {
				t.Errorf("%q has the entry %+v", data, entry)
			}
		}
	})
}
