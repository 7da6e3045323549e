package warn

import (
	"fmt"
	"strings"

	"memvault/internal/event"
	"memvault/internal/fsutil"
	"memvault/internal/state"
	"memvault/vault"
)

// The lines of a record that are no key. The later of the two counts.
const (
	ranCommand = "+ran\n"
	swept      = "+swept\n"
)

// A record has the versions of files that a session has had checked, as one hash
// a line, and how far it has followed each work tree's commits.
type record struct {
	dir         state.Dir
	listener    string
	text, added string
}

func readRecord(dir state.Dir, e event.Event) *record {
	const mostMiB = 4
	listener := e.Session
	if e.Subagent {
		listener += " subagents"
	}
	r := &record{dir: dir, listener: listener}
	data, _ := fsutil.ReadPlain(dir.WarnedFile(listener), mostMiB) // without it, a check is only repeated
	r.text = string(data)
	return r
}

func (r *record) watchFile(w work, f *file) string {
	return r.dir.WatchFile(r.listener, w.tree.Root+"/"+f.path)
}

func keyOf(parts ...string) string {
	return vault.DeriveID(parts...) + "\n"
}

func (r *record) has(key string) bool {
	return strings.Contains(r.text, key) || strings.Contains(r.added, key)
}

func (r *record) add(line string) {
	r.added += line
}

// hasUnsweptCommands reports whether a command has run since git was last asked what changed.
func (r *record) hasUnsweptCommands() bool {
	return strings.LastIndex(r.text, ranCommand) > strings.LastIndex(r.text, swept)
}

// follow notes the size of a work tree's reflog, and returns the one noted before, if any.
func (r *record) follow(root string, size int64) (before int64, known bool) {
	prefix := "+log " + vault.DeriveID(root) + " "
	if at := strings.LastIndex(r.text, prefix); at >= 0 {
		_, err := fmt.Sscan(r.text[at+len(prefix):], &before)
		known = err == nil
	}
	if !known || before != size {
		r.add(fmt.Sprintf("%s%d\n", prefix, size))
	}
	return before, known
}

func (r *record) save() error {
	if r.added == "" {
		return nil
	}
	return state.AppendFile(r.dir.WarnedFile(r.listener), []byte(r.added))
}
