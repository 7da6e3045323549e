package review

import (
	"memvault/internal/anchor"
	"memvault/internal/extract"
	"memvault/internal/guard"
	"memvault/vault"
)

// The kinds of Finding, in the order in which they are reported.
const (
	Violated           = "violated"
	FixUndone          = "fix-undone"
	CodeChanged        = "code-changed"
	CodeGone           = "code-gone"
	Reverted           = "reverted"
	SettingsChanged    = "settings-changed"
	MayContradict      = "may-contradict"
	DecisionSuperseded = "decision-superseded"
	DecisionEdited     = "decision-edited"
	DecisionDeleted    = "decision-deleted"
	DecisionAdded      = "decision-added"
	MayApply           = "may-apply"
	FileEdited         = "file-edited"
	LockedChanged      = "encrypted-changed"
	NoteAdded          = "note-added"
)

var kinds = []string{
	Violated, FixUndone, CodeChanged, CodeGone, Reverted, SettingsChanged, MayContradict,
	DecisionSuperseded, DecisionEdited, DecisionDeleted, DecisionAdded, MayApply, FileEdited, LockedChanged, NoteAdded,
}

// A Report is what the commits after Base, up to Head, do to the notes.
type Report struct {
	Base     string    `json:"base"`
	Head     string    `json:"head"`
	Findings []Finding `json:"findings"`
	// Limits says what was not looked at, and why.
	Limits []string `json:"limits,omitempty"`
}

// A Finding is one thing that a reviewer should know about one note, or one file of settings.
type Finding struct {
	Kind string `json:"kind"`
	// Problem says that the change leaves a note in force that may be untrue.
	Problem bool        `json:"problem"`
	Note    *vault.Note `json:"note,omitempty"`
	// Path is the note's or the settings' file, and Link its address.
	Path string `json:"path"`
	Link string `json:"link"`
	// Reason is the start of what the note says under its title.
	Reason string `json:"reason,omitempty"`
	// Old is the note before its edit, or the decisions that it supersedes or may contradict.
	Old []*vault.Note `json:"old,omitempty"`
	// Code is what the change does to the lines or files that the note cites.
	Code []Impact `json:"code,omitempty"`
	// Commit is the reverted commit.
	Commit string `json:"commit,omitempty"`
	// Removed says that the change deletes the file.
	Removed bool `json:"removed,omitempty"`
	// Lines are the first of the Count added lines that the note forbids.
	Lines []guard.Violation `json:"lines,omitempty"`
	Count int               `json:"count,omitempty"`
	// Lifted says that the change also retires the violated note, or alters what it forbids.
	Lifted bool `json:"lifted,omitempty"`
	// Near is the changed code that has a decision's words.
	Near *anchor.Location `json:"near,omitempty"`
	// Was and Now are the settings, or the note's guards, that are taken out and put in.
	Was []string `json:"was,omitempty"`
	Now []string `json:"now,omitempty"`
	// Verdict is the model's, if one was asked.
	Verdict *extract.Verdict `json:"model,omitempty"`
}

// Problems counts the findings that need the author to act.
func (r *Report) Problems() int {
	count := 0
	for _, f := range r.Findings {
		if f.Problem {
			count++
		}
	}
	return count
}
