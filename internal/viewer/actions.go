package viewer

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"memvault/internal/capture"
	"memvault/internal/curate"
	"memvault/internal/drafts"
	"memvault/internal/memory"
	"memvault/internal/textutil"
	"memvault/internal/workspace"
	"memvault/vault"
)

// An action is an order on its way to the core.
type action struct {
	order
	store *memory.Store
	// names are those of the files that it is about, starting with the order's By.
	names []string
	seen  map[string]vault.Digest
	// notices are what the reader should know besides that it was done.
	notices []string
	// undo is set by an action that changes something else than notes.
	undo func(context.Context) error
}

func newAction(o order, options memory.Options) (a *action, err error) {
	a = &action{order: o}
	refs := o.Notes
	if o.By != "" {
		refs = slices.Concat([]string{o.By}, refs)
	}
	if a.names, a.seen, err = parseRefs(refs); err != nil {
		return nil, err
	}
	onFiles := slices.Contains([]string{commitVerb, restoreVerb, undeleteVerb}, o.Action)
	if len(a.seen) < len(a.names) && !onFiles {
		return nil, fmt.Errorf("%s needs the digest of each note", o.Action)
	}
	options.Undo, options.OnNotice = memory.NewUndo(a.seen), a.notify
	// These are not about notes, and check for themselves that nothing has changed.
	if a.mends() || o.Action == setAsideVerb || o.Action == untrackVerb {
		options.Undo, options.LastGood = memory.NewUndo(nil), a.mends()
	}
	a.store, err = memory.Open(options)
	return a, err
}

// mends reports whether the action is an edit of the vault's settings or its ignore file.
func (a *action) mends() bool {
	return a.Action == overwriteVerb && workspace.IsMendable(a.names[0])
}

func (a *action) notify(message string) {
	if message != "" {
		a.notices = append(a.notices, sentence(message))
	}
}

// run returns what to tell the reader if it succeeds.
func (a *action) run(ctx context.Context) (message string, err error) {
	ids := make([]string, len(a.names))
	for i, name := range a.names {
		ids[i] = byFile(name)
	}
	subject := a.describe(a.names)
	switch a.Action {
	case keepVerb:
		_, err = a.store.Keep(ctx, ids...)
		return "Kept " + subject, err
	case dropVerb:
		_, err = capture.New(a.store).RemoveOnly(ctx, ids...)
		return "Dropped " + subject, err
	case confirmVerb:
		return "Confirmed " + subject, a.confirm(ctx, ids)
	case retireVerb:
		return "Retired " + subject, curate.Retire(ctx, a.store, ids)
	case supersedeVerb:
		if a.By == "" || len(ids) < 2 {
			return "", errors.New("choose the note that holds")
		}
		message = "Replaced " + a.describe(a.names[1:]) + " by " + a.describe(a.names[:1])
		return message, curate.Prefer(ctx, a.store, ids[0], ids[1:])
	case reconcileVerb:
		return "Recorded that " + subject + " hold together", curate.Reconcile(ctx, a.store, ids)
	case editVerb:
		return "Saved " + subject, a.edit(ctx, ids[0])
	case overwriteVerb:
		return "Saved " + subject, a.overwrite(ctx)
	case encryptVerb:
		_, err = a.store.Reencrypt(ctx, ids...)
		return "Encrypted " + subject, err
	case commitVerb:
		return "Committed " + subject, a.commit(ctx)
	case restoreVerb:
		return "Restored " + subject, a.restore(ctx)
	case undeleteVerb:
		return "Brought back " + subject, drafts.Undelete(ctx, a.store, a.names)
	case setAsideVerb:
		renamed, err := a.store.SetAside(ctx, a.names[0], a.seen[a.names[0]])
		return "Renamed " + a.store.PathOf(a.names[0]) + " to " + path.Base(renamed), err
	case untrackVerb:
		a.undo, err = drafts.UntrackInbox(ctx, a.store, a.seen[vault.Inbox])
		a.notify("its notes stay on this machine, and in any earlier commit that has them")
		return "Took the inbox out of git", err
	}
	return "", fmt.Errorf("there is no action called %q", a.Action)
}

func (a *action) describe(names []string) string {
	if len(names) > 1 {
		return count(len(names), "note")
	}
	if n, err := a.store.Vault.Read(names[0]); err == nil && vault.IsNote(names[0]) {
		return "“" + textutil.Clip(n.Title, 80) + "”"
	}
	return a.store.PathOf(names[0])
}

func (a *action) confirm(ctx context.Context, ids []string) error {
	for _, id := range ids {
		if _, err := a.store.Edit(ctx, id, memory.Changes{Confirm: true}); err != nil {
			return err
		}
	}
	return nil
}

func (a *action) edit(ctx context.Context, id string) error {
	changed := func(name string) *string {
		if value, found := a.Fields[name]; found {
			return &value
		}
		return nil
	}
	changes := memory.Changes{
		Title: changed("title"), Type: changed("type"), Description: changed("description"), Status: changed("status"),
		Body: changed("body"), Confirm: a.Fields["confirm"] != "",
	}
	if tags := changed("tags"); tags != nil {
		n, err := a.store.Vault.Read(a.names[0])
		if err != nil {
			return err
		}
		for _, tag := range commaSeparated(*tags) {
			changes.AddTags = append(changes.AddTags, vault.CleanTag(tag))
		}
		changes.RemoveTags = slices.DeleteFunc(n.Tags, func(tag string) bool { return slices.Contains(changes.AddTags, tag) })
	}
	saved, err := a.store.Edit(ctx, id, changes)
	if err != nil {
		return err
	}
	a.notify(saved.Notice)
	for _, tag := range changes.RemoveTags {
		if slices.Contains(saved.Tags, tag) {
			a.notify("the tag " + tag + " stays, since the text has #" + tag)
		}
	}
	return nil
}

func (a *action) overwrite(ctx context.Context) error {
	name := a.names[0]
	text, changed := a.Fields["source"]
	if !changed {
		return nil
	}
	if !a.mends() {
		return a.store.Overwrite(ctx, name, text)
	}
	former, err := workspace.Mend(a.store.Workspace, name, a.seen[name], []byte(text))
	a.undo = func(context.Context) error {
		_, err := workspace.Mend(a.store.Workspace, name, vault.DigestOf([]byte(text)), former)
		return err
	}
	return err
}

func (a *action) commit(ctx context.Context) error {
	paths := make([]string, len(a.names))
	for i, name := range a.names {
		paths[i] = a.store.PathOf(name)
	}
	done, err := drafts.CommitOnly(ctx, a.store, "", paths)
	if err != nil {
		return err
	}
	if done.Commit == "" {
		return errors.New("that is committed already")
	}
	a.undo = func(ctx context.Context) error { return drafts.Uncommit(ctx, a.store, done.Commit) }
	return nil
}

func (a *action) restore(ctx context.Context) error {
	lost, err := drafts.Lost(ctx, a.store.Env)
	if err != nil {
		return err
	}
	lost = slices.DeleteFunc(lost, func(n *memory.Result) bool { return !slices.Contains(a.names, n.Name) })
	if len(lost) == 0 {
		return errors.New("that is no longer lost")
	}
	return drafts.Restore(ctx, a.store.Env, lost)
}

// sentence gives a message of the core's a capital and a full stop.
func sentence(message string) string {
	letters := []rune(strings.TrimSuffix(message, "."))
	return strings.ToUpper(string(letters[:1])) + string(letters[1:]) + "."
}
