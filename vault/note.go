// Package vault reads and writes notes: Markdown files with YAML frontmatter.
//
// Any Markdown file is a valid note, reading never changes a byte, and a note
// written by one release opens in every later one. docs/format.md is the
// description of the format for users.
package vault

import (
	"strconv"
	"strings"
	"time"
)

// The types that memvault knows. A note may have any other word as its type.
const (
	Bugfix    = "bugfix"
	Feature   = "feature"
	Refactor  = "refactor"
	Change    = "change"
	Discovery = "discovery"
	Decision  = "decision"
	Summary   = "summary"
	Plan      = "plan"
	Untyped   = "note"
)

// Types returns the types that memvault knows, the weightiest first.
func Types() []string {
	return []string{Decision, Bugfix, Feature, Discovery, Refactor, Change, Plan, Summary}
}

// How far a note has come through git.
const (
	TrustMerged = "merged"
	TrustBranch = "branch"
	TrustDraft  = "draft"
	TrustInbox  = "inbox"
)

// What has become of the code that a note is anchored to.
const (
	CodeCurrent = "current"
	CodeChanged = "changed"
	CodeGone    = "gone"
)

// A Note is one file of a vault.
type Note struct {
	ID          string    `json:"id"`
	Type        string    `json:"type"`
	Title       string    `json:"title"`
	Description string    `json:"description,omitempty"`
	Created     time.Time `json:"created,omitzero"`
	Status      string    `json:"status,omitempty"`
	Aliases     []string  `json:"aliases,omitempty"`
	Tags        []string  `json:"tags,omitempty"`
	Files       []string  `json:"files,omitempty"`
	Anchors     []string  `json:"anchors,omitempty"`
	Supersedes  []string  `json:"supersedes,omitempty"`
	Session     string    `json:"session,omitempty"`
	Author      string    `json:"author,omitempty"`
	Source      string    `json:"source,omitempty"`
	Branch      string    `json:"branch,omitempty"`
	// When lists the tasks or symptoms at which the note should come up.
	When []string `json:"when,omitempty"`
	// Forbid holds RE2 patterns that no added line of the note's files may match.
	Forbid []string `json:"forbid,omitempty"`
	// HoldsWith names notes that seem to repeat or contradict this one, and do not.
	HoldsWith []string `json:"holds_with,omitempty"`
	// Relearnt has the ids of the notes whose lessons a summary's session had to learn again.
	Relearnt []string `json:"relearnt,omitempty"`
	// Properties holds the frontmatter that memvault gives no meaning to.
	Properties map[string]any `json:"properties,omitempty"`
	Body       string         `json:"body,omitempty"`

	// Name is the file's slash-separated path inside the vault.
	Name string `json:"-"`
	// Digest is the hash of the file's bytes as they were read.
	Digest Digest `json:"-"`
	// Targets are the link destinations in the note, as LinkKey spells them.
	Targets []string `json:"-"`
	// Successors are the references by which the note's own text says what supersedes it.
	Successors []string `json:"-"`
	// ImplicitID says that the id comes from the path, not from the file.
	ImplicitID bool `json:"-"`
	// Fault says what could not be read of the file, if anything.
	Fault *SyntaxError `json:"-"`

	// No file can set the fields below.

	// Path is the file's slash-separated path from the top of the work tree, if the reader knows it.
	Path string `json:"path,omitempty"`
	// Encrypted says that the file is encrypted or, of a new note, is to be.
	Encrypted bool `json:"encrypted,omitempty"`
	// Locked says that the user has no key to the note, so only its id is known.
	Locked bool `json:"locked,omitempty"`
}

// ByMachine reports whether an agent, a model or the rules wrote the note's words.
func (n *Note) ByMachine() bool {
	writer, _, hasKind := strings.Cut(n.Source, "/")
	return n.Source == "agent" || hasKind && writer != "import" && !strings.HasSuffix(writer, ":")
}

// PathsOf returns the Path of each note.
func PathsOf(notes []*Note) []string {
	var paths []string
	for _, n := range notes {
		paths = append(paths, n.Path)
	}
	return paths
}

// InInbox reports whether the note is one of this machine's, unseen by git.
func (n *Note) InInbox() bool {
	return InInbox(n.Name)
}

// InInbox reports whether a name in the vault is in its inbox.
func InInbox(name string) bool {
	return strings.HasPrefix(name, Inbox+"/")
}

// IsRaw reports whether a program copied the note's words from a session or from
// history, and nobody has judged them. Moving one out of the inbox is a judgement,
// unless it is a summary, which a setting may have put there.
func (n *Note) IsRaw() bool {
	copied := strings.HasSuffix(n.Source, "/rules") || n.Source == "import/git-log" || n.Source == "import/github"
	return copied && (n.InInbox() || n.Type == Summary)
}

// Icon returns the emoji that stands for the note's type.
func (n *Note) Icon() string {
	switch n.Type {
	case Bugfix:
		return "🔴"
	case Feature:
		return "🟣"
	case Refactor:
		return "🔄"
	case Change:
		return "✅"
	case Discovery:
		return "🔵"
	case Decision:
		return "⚖️"
	case Summary:
		return "🎯"
	case Plan:
		return "📋"
	}
	return "📝"
}

// Inbox is the folder of a vault that git ignores.
const Inbox = "inbox"

// A SyntaxError is frontmatter that cannot be parsed, or text or a date that cannot be read.
type SyntaxError struct {
	Line   int
	Reason string
	// Minor says that the rest of the note is read as usual.
	Minor bool `json:",omitempty"`
}

func (e *SyntaxError) Error() string {
	return "line " + strconv.Itoa(e.Line) + ": " + e.Reason
}
