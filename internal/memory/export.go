package memory

import (
	"errors"
	"io/fs"

	"memvault/index"
	"memvault/vault"
)

// Export calls visit with every note that passes the filter, whole, oldest
// first. Notes that cannot be read are named in its error, after all the others.
func (m *Memory) Export(filter index.Filter, visit func(*vault.Note) error) error {
	var unread []error
	// Thorough finds damage before anything has been printed.
	err := m.read(index.Verify, func(r *reader) error {
		r.foresee(r.All(filter))
		for n, err := range r.wholes(r.Oldest(filter)) {
			switch {
			case errors.Is(err, fs.ErrNotExist): // it was removed since the index was opened
			case err != nil:
				unread = append(unread, err)
			case n.Locked:
				m.notify("left out " + n.Path + ", which is locked")
			default:
				if err := visit(n); err != nil {
					return err
				}
			}
		}
		return nil
	})
	return errors.Join(append(unread, err)...)
}
