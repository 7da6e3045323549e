package memory

import (
	"time"

	"memvault/internal/config"
	"memvault/internal/state"
	"memvault/vault"
)

// An Audience says who is shown the notes. The zero Audience is the user, who
// sees them as they are.
type Audience struct {
	// Masked hides the secrets in notes. A file that was written in an editor
	// has never been redacted.
	Masked bool
	// Agent says that an agent in this work tree may see them. See Exposure.
	Agent bool
	// Unasked says that a hook chooses them, so they leave out other projects'
	// work in progress, and come with no notices.
	Unasked bool
	// Guest is someone else, reading through a server. Guests see no inbox, and
	// only the projects that the user added by name.
	Guest bool
	// Decrypt also shows a guest the encrypted notes that the user can open.
	Decrypt bool
}

// A Result is a note as it is shown, with what memvault works out about it.
// Its JSON form is what every command prints.
type Result struct {
	*vault.Note
	Project      string   `json:"project,omitempty"`
	SupersededBy []string `json:"superseded_by,omitempty"`
	Trust        string   `json:"trust,omitempty"`
	Code         string   `json:"code,omitempty"`
	Score        float64  `json:"score,omitempty"`
	// Unlanded says that the note's code was tried on the branch TriedOn, and never merged.
	Unlanded bool   `json:"unlanded,omitempty"`
	TriedOn  string `json:"-"`
	// TimesLearnt is set by Show, if later sessions had to learn the note's lesson again.
	TimesLearnt int `json:"times_learnt,omitempty"`
	// ReadOnly says that it is a document of the setting sources, and Section which part of it.
	ReadOnly bool   `json:"read_only,omitempty"`
	Section  string `json:"section,omitempty"`
	// Why is how the note bears on the code that `why` was asked about.
	Why       string   `json:"why,omitempty"`
	Snippet   string   `json:"snippet,omitempty"`
	Links     []string `json:"links,omitempty"`
	Backlinks []string `json:"backlinks,omitempty"`
	// Notice tells whoever has just written the note what redaction took out of it.
	Notice string `json:"-"`
	// Foreign says that the note is another project's.
	Foreign bool `json:"-"`
	// Unshared says that git does not track its vault, so that it is never to be merged.
	Unshared bool `json:"-"`
	// InForce says that nothing retires or supersedes the note, here or on the default branch.
	InForce bool `json:"-"`
	// Recallable says that a hook may inject it.
	Recallable bool `json:"-"`
}

// NotesOf returns the note of each result.
func NotesOf(results []*Result) []*vault.Note {
	notes := make([]*vault.Note, len(results))
	for i, r := range results {
		notes[i] = r.Note
	}
	return notes
}

// Disclose returns notes of this vault that did not come through a View, as the
// audience may see them.
func (e *Env) Disclose(notes ...*vault.Note) []*Result {
	g := gate{env: e}
	results := make([]*Result, len(notes))
	for i, n := range notes {
		n.Path = e.PathOf(n.Name)
		results[i] = g.disclose(&Result{Note: n, Project: e.Project()})
	}
	return results
}

// A gate is what every note passes on its way to an audience.
type gate struct {
	env      *Env
	recorded Exposure
}

// disclose masks a result, and records that an agent has seen it.
func (g *gate) disclose(r *Result) *Result {
	audience := g.env.Options.Audience
	if audience.Masked {
		r.Note = r.Redacted()
	}
	if !audience.Agent || g.env.NoVault != nil {
		return r
	}
	if r.Encrypted && !r.Locked && !g.recorded.Encrypted {
		g.recorded.Encrypted = true
		g.record(g.env.State.ShownEncrypted())
	}
	if r.Foreign && !g.recorded.OtherProjects {
		g.recorded.OtherProjects = true
		g.record(g.env.State.ShownOtherProjects())
	}
	return r
}

func (g *gate) record(shown state.Timestamp) {
	// Some clocks are too coarse to tell this moment from the session's start.
	until := g.env.Now().Add(5 * time.Millisecond)
	if g.env.Options.Audience.Unasked {
		until = until.Add(30 * time.Second) // the session's MCP server may start after its first hook
	}
	if shown.Time().After(until) {
		return
	}
	if err := shown.Set(until); err != nil {
		g.env.Log.Warn("cannot record that a private note was shown", "error", err)
	}
}

// Exposure says what an agent may have read that must not reach this
// repository in plain text, however the agent rewords it.
//
// It is kept by time and not by session, since neither an MCP call nor a
// command says which session it serves. So it errs towards the inbox.
type Exposure struct {
	Encrypted     bool `json:"encrypted,omitempty"`
	OtherProjects bool `json:"other_projects,omitempty"`
}

// ExposureSince returns what agents in this work tree have been shown since a
// time. Where every note is encrypted, having read one is of no concern.
func (e *Env) ExposureSince(start time.Time) Exposure {
	return Exposure{
		Encrypted:     !e.Config.Encrypt && e.State.ShownEncrypted().Time().After(start),
		OtherProjects: e.State.ShownOtherProjects().Time().After(start),
	}
}

// ConfinesToInbox reports whether nothing that an agent with this exposure writes may be tracked.
func (e *Env) ConfinesToInbox(exposure Exposure) bool {
	return e.Config.Capture.Keep == config.KeepNever || exposure.Any()
}

// Any reports whether what the agent writes belongs in the inbox.
func (e Exposure) Any() bool {
	return e.Encrypted || e.OtherProjects
}

// With returns what either exposure has.
func (e Exposure) With(other Exposure) Exposure {
	return Exposure{Encrypted: e.Encrypted || other.Encrypted, OtherProjects: e.OtherProjects || other.OtherProjects}
}

// Forbids reports whether a note is more public than what the agent writes may be.
func (e Exposure) Forbids(n *vault.Note) bool {
	return e.Any() && !n.InInbox() || e.Encrypted && !n.Encrypted
}
