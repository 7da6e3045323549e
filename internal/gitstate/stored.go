package gitstate

import (
	"encoding/json"

	"memvault/vault"
)

// Notes are notes that keep their names in the cache, which their own JSON leaves out.
type Notes []*vault.Note

type namedNote struct {
	*vault.Note
	StoredName string `json:"stored_name,omitempty"`
}

// MarshalJSON implements json.Marshaler.
func (notes Notes) MarshalJSON() ([]byte, error) {
	named := make([]namedNote, len(notes))
	for i, n := range notes {
		named[i] = namedNote{n, n.Name}
	}
	return json.Marshal(named)
}

// UnmarshalJSON implements json.Unmarshaler.
func (notes *Notes) UnmarshalJSON(data []byte) error {
	var named []namedNote
	err := json.Unmarshal(data, &named)
	*notes = nil
	for _, n := range named {
		if n.Note != nil {
			n.Name = n.StoredName
			*notes = append(*notes, n.Note)
		}
	}
	return err
}
