package mcp

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"memvault/index"
	"memvault/internal/capture"
	"memvault/internal/memory"
	"memvault/vault"
)

func (s *Server) writeTools() []tool {
	sensitive := param{name: "sensitive", kind: flag, description: "Tells of an open security flaw or one person: keep out of git"}
	return []tool{{
		name:        "mem_store",
		description: "Save a decision, root cause or finding for later sessions and the team. Say why, and what was rejected.",
		effect:      adds,
		alwaysLoad:  true,
		params: []param{
			{name: "title", kind: text, required: true, description: "Stands alone, and is true after the fix"},
			{name: "body", kind: text},
			{name: "type", kind: text, description: "decision, bugfix, feature, refactor, change, discovery or plan"},
			{name: "tags", kind: textList},
			{name: "when", kind: textList, description: "Tasks or symptoms at which it should come up"},
			{name: "files", kind: textList, description: "path or path:10-20"},
			{name: "forbid", kind: textList, description: "RE2 that new lines must not match"},
			{name: "supersedes", kind: textList, description: "ids that this replaces"},
			sensitive,
		},
		run: with(memStore),
	}, {
		name:        "mem_summarize",
		description: "Save where this session's work stands.",
		effect:      adds,
		params: []param{
			{name: "request", kind: text},
			{name: "investigated", kind: text},
			{name: "learned", kind: text},
			{name: "completed", kind: text},
			{name: "next_steps", kind: text},
			{name: "notes", kind: text},
			sensitive,
		},
		run: with(s.summaries.save),
	}, {
		name:        "mem_forget",
		description: "Delete a note saved by mistake.",
		effect:      deletes,
		params:      []param{{name: "id", kind: text, required: true}},
		run:         with(memForget),
	}}
}

type storeArgs struct {
	Title, Body, Type, Description string
	Tags, Files, Supersedes        list
	When, Forbid                   sentences
	Sensitive                      truth
}

func memStore(c call, args storeArgs) (string, error) {
	store, err := c.env.Store()
	if err != nil {
		return "", err
	}
	if args.Sensitive {
		args.Tags = append(args.Tags, vault.SensitiveTag)
	}
	n, err := store.Add(c.ctx, memory.NewNote{
		Title: args.Title, Body: args.Body, Type: args.Type, Description: args.Description,
		Tags: args.Tags, When: args.When, Forbid: args.Forbid, Files: args.Files, Supersedes: args.Supersedes,
		Source: c.source(), Inbox: c.env.ConfinesToInbox(c.exposure), Encrypt: c.exposure.Encrypted,
	})
	if err != nil {
		return "", err
	}
	answer := saved(n)
	var duplicates, rivals []*memory.Result
	err = store.ReadWithDocuments(c.ctx, index.Hook, func(v *memory.View) error {
		duplicates, rivals = v.Related(n.Note)
		return nil
	})
	if err != nil {
		store.Log.Warn("cannot look for related notes", "error", err)
	}
	if len(duplicates) > 0 {
		answer += fmt.Sprintf("\nNear-duplicates are below. If yours adds nothing, call mem_forget with id %q.\n%s", n.ID, c.rows(duplicates))
	}
	if len(rivals) > 0 {
		answer += fmt.Sprintf("\nIt may supersede those below. If so, call mem_forget with id %q, then mem_store again with "+
			"supersedes: [%q], or whichever it replaces.\n%s", n.ID, rivals[0].ID, c.rows(rivals))
	}
	return answer, nil
}

func saved(n *memory.Result) string {
	return strings.TrimSpace("Saved " + n.ID + " as " + n.Path + "\n" + n.Notice)
}

// summaries lets a session amend its summary, instead of leaving one a call.
type summaries struct {
	mu   sync.Mutex
	last map[*sdk.ServerSession]*vault.Note
}

type summaryArgs struct {
	vault.Progress
	Sensitive truth
}

func (s *summaries) save(c call, args summaryArgs) (string, error) {
	store, err := c.env.Store()
	if err != nil {
		return "", err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	summary := memory.Summary{
		Progress: args.Progress, Sensitive: bool(args.Sensitive),
		Source: c.source(), Earlier: s.last[c.request.Session], Exposure: c.exposure,
	}
	n, err := store.Summarize(c.ctx, summary)
	if err != nil {
		return "", err
	}
	if s.last == nil {
		s.last = map[*sdk.ServerSession]*vault.Note{}
	}
	if !c.env.Options.Audience.Guest { // over HTTP, no session outlives its request
		s.last[c.request.Session] = n.Note
	}
	return saved(n), nil
}

func memForget(c call, args struct{ ID list }) (string, error) {
	if len(args.ID) == 0 {
		return "", errors.New("mem_forget needs the id of a note")
	}
	store, err := c.env.Store()
	if err != nil {
		return "", err
	}
	var remove, discard []string
	err = store.Read(c.ctx, index.Stat, func(v *memory.View) (err error) {
		remove, discard, err = toForget(v, args.ID)
		return err
	})
	if err == nil && len(discard) > 0 {
		err = store.Discard(c.ctx, discard...)
	}
	if err != nil {
		return "", err
	}
	var lines []string
	for _, id := range discard {
		lines = append(lines, "Removed "+id+". A person wrote it, so for 30 days `memvault restore` brings it back.")
	}
	removals, err := capture.New(store).Remove(c.ctx, remove...)
	for _, removal := range removals {
		line := "Removed " + removal.ID + "."
		if removal.InHistory {
			line += " Git history still holds it."
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n"), err
}

// toForget refuses to let an agent delete what the team has decided. A person's
// text that git does not hold is only discarded, which can be undone.
func toForget(v *memory.View, ids []string) (remove, discard []string, err error) {
	for _, id := range ids {
		d, err := v.ResolveTarget(id)
		if err != nil {
			return nil, nil, err
		}
		switch n := v.Header(d); {
		case n != nil && isMergedDecision(v, n.Note):
			return nil, nil, fmt.Errorf("%s is a decision that the team has merged, so nothing was removed. "+
				"If it no longer holds, call mem_store with what does, and with supersedes: [%[1]q]", n.ID)
		case n != nil && !n.ByMachine() && !n.IsCommitted():
			discard = append(discard, id)
		default:
			remove = append(remove, id)
		}
	}
	return remove, discard, nil
}

// isMergedDecision also knows one that this branch has moved, or given another type.
func isMergedDecision(v *memory.View, n *vault.Note) bool {
	branch, _ := v.Git().Branch() // where git fails, OnDefault says yes
	isSame := func(merged *vault.Note) bool { return merged.ID == n.ID && merged.Type == vault.Decision }
	return n.Type == vault.Decision && v.Git().OnDefault(n.Path) || slices.ContainsFunc(branch.Incoming, isSame)
}
