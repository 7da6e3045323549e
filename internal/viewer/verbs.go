package viewer

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"memvault/internal/memory"
	"memvault/internal/textutil"
	"memvault/vault"
)

// The names of what a reader can do.
const (
	keepVerb      = "keep"
	confirmVerb   = "confirm"
	commitVerb    = "commit"
	editVerb      = "edit"
	supersedeVerb = "supersede"
	reconcileVerb = "reconcile"
	retireVerb    = "retire"
	dropVerb      = "drop"
	// These have buttons, but no keys.
	overwriteVerb = "overwrite"
	encryptVerb   = "encrypt"
	restoreVerb   = "restore"
	undeleteVerb  = "undelete"
	setAsideVerb  = "set-aside"
	untrackVerb   = "untrack"
	undoVerb      = "undo"
)

// A verb is something to do with a note, or with a selection of them.
type verb struct {
	Name, Label, Key string
	// Least and Most limit the size of the selection, unless they are 0.
	Least, Most int
	applies     func(*memory.Result) bool
}

func verbs() []verb {
	readable := func(n *memory.Result) bool { return !n.Locked }
	holds := func(n *memory.Result) bool { return n.Recallable }
	return []verb{
		{Name: keepVerb, Label: "Keep", Key: "a", applies: func(n *memory.Result) bool { return n.InInbox() && readable(n) }},
		{Name: confirmVerb, Label: "Confirm", Key: "c", applies: func(n *memory.Result) bool { return holds(n) && codeDiffers(n.Code) }},
		{Name: commitVerb, Label: "Commit", Key: "m", applies: func(n *memory.Result) bool { return n.Trust == vault.TrustDraft }},
		{Name: editVerb, Label: "Edit", Key: "e", Most: 1, applies: readable},
		{Name: supersedeVerb, Label: "Supersede", Key: "s", applies: holds},
		{Name: reconcileVerb, Label: "Both hold", Key: "b", Least: 2, applies: holds},
		{Name: retireVerb, Label: "Retire", Key: "r", applies: holds},
		{Name: dropVerb, Label: "Drop", Key: "d", applies: func(*memory.Result) bool { return true }},
	}
}

func codeDiffers(state string) bool {
	return state == vault.CodeChanged || state == vault.CodeGone
}

// A button does one thing to some notes or files.
type button struct {
	Action, Label string
	Refs          []string
	// By is the note that supersedes the others.
	By string
}

// refsJSON returns refs as the script reads them.
func refsJSON(refs ...string) string {
	data, _ := json.Marshal(refs)
	return string(data)
}

// RefsJSON is for the button's attribute.
func (b button) RefsJSON() string { return refsJSON(b.Refs...) }

// Writable reports whether actions are on offer.
func (b *browser) Writable() bool {
	return !b.library.ReadOnly && b.env.NoVault == nil && b.env.Config.ReadOnly == nil
}

// forAll returns the button, if any, that acts on all the notes.
func (b *browser) forAll(action, label string, notes []*memory.Result) []button {
	if !b.Writable() || len(notes) == 0 {
		return nil
	}
	all := button{Action: action, Label: label + " " + number(len(notes))}
	for _, n := range notes {
		all.Refs = append(all.Refs, refOf(n.Note))
	}
	return []button{all}
}

// forFile returns the button, if any, that acts on a file which is no note, or is not there.
func (b *browser) forFile(action, label, path string) []button {
	if !b.Writable() {
		return nil
	}
	return []button{{Action: action, Label: label, Refs: []string{"/" + b.nameOf(path)}}}
}

// settingAside returns the button, if any, that takes a file out of the vault.
func (b *browser) settingAside(name string) []button {
	if !b.Writable() || !memory.CanSetAside(name) {
		return nil
	}
	return []button{{Action: setAsideVerb, Label: "Set aside as .txt", Refs: []string{refTo(name, b.env.Stamp(name))}}}
}

// refOf names a note as a page shows it: DIGEST/NAME. A file that is no note may have no digest.
func refOf(n *vault.Note) string {
	return refTo(n.Name, n.Digest)
}

func refTo(name string, seen vault.Digest) string {
	return hex.EncodeToString(seen[:]) + "/" + name
}

// parseRefs returns the names in refs, and the digests of those that have one.
func parseRefs(refs []string) (names []string, seen map[string]vault.Digest, err error) {
	if len(refs) == 0 {
		return nil, nil, errors.New("no note is chosen")
	}
	seen = map[string]vault.Digest{}
	for _, ref := range refs {
		digits, name, _ := strings.Cut(ref, "/")
		digest, err := hex.DecodeString(digits)
		if err != nil || !filepath.IsLocal(name) || len(digest) != 0 && len(digest) != len(vault.Digest{}) {
			return nil, nil, fmt.Errorf("%q names no file of the vault", ref)
		}
		names = append(names, name)
		if len(digest) > 0 {
			seen[name] = vault.Digest(digest)
		}
	}
	return textutil.Unique(names), seen, nil
}

// byFile spells a note's name so that the core takes it for no id and no alias.
func byFile(name string) string {
	return "./" + name
}
