package memory

import (
	"fmt"

	"memvault/index"
)

// An ElsewhereError says that a note can be read here, but its file is not in this work tree.
type ElsewhereError struct {
	Note *Result
	// Where says where the file is, and how to get at it.
	Where string
}

func (e *ElsewhereError) Error() string {
	return fmt.Sprintf("%s %s", e.Note.ID, e.Where)
}

func (e *ElsewhereError) Unwrap() error {
	return &NotFoundError{e.Note.ID}
}

// refuseElsewhere returns an ElsewhereError for an id that recall or search may have given, and else nil.
func (v *View) refuseElsewhere(id string) (refusal error) {
	if merged := v.loadMerged(id); merged != nil && v.ByID(merged.ID) == nil {
		return &ElsewhereError{merged, "is on the default branch, but not on this one; to change or supersede it, bring it here first"}
	}
	for _, other := range v.env.OtherInboxes() {
		_ = v.env.read(v.ctx, []Source{other}, index.Stat, func(inbox *View) error { // without it, the id is merely unknown
			if n := inbox.ByID(id); n != nil {
				refusal = &ElsewhereError{n, "is in the inbox of another worktree, " + other.Env.Vault.Dir + "; change it there"}
			}
			return nil
		})
	}
	return refusal
}
