package memory

import (
	"strings"

	"memvault/index"
	"memvault/vault"
)

// StartingWith returns the newest notes whose ids start with prefix, without
// bodies or marks. A shell is waiting, so it does not look at every file.
func (m *Memory) StartingWith(prefix string, filter index.Filter, limit int) (notes []*vault.Note, err error) {
	prefix = strings.ToLower(prefix)
	err = m.read(index.Hook, func(r *reader) error {
		notes = nil
		for d := range r.Newest(filter) {
			if !strings.HasPrefix(strings.ToLower(d.ID()), prefix) {
				continue
			}
			if n := d.Note(); n != nil {
				notes = append(notes, n)
			}
			if len(notes) == limit {
				break
			}
		}
		return nil
	})
	return notes, err
}
