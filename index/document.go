package index

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"slices"
	"strings"

	"memvault/index/internal/segment"
	"memvault/internal/fsutil"
	"memvault/internal/guard"
	"memvault/internal/textutil"
	"memvault/vault"
)

// A Field is a set of terms that notes can be found by.
type Field string

// The fields. All but text hold whole lower-case values.
const (
	fieldText       Field = "text"
	FieldID         Field = "id"
	FieldKey        Field = "key"  // every name of the note, from vault.Note.Keys
	FieldLink       Field = "link" // the keys that it links to
	FieldSupersedes Field = "supersedes"
	FieldRelearnt   Field = "relearnt"
	FieldType       Field = "type"
	FieldTag        Field = "tag"    // each tag, and the parents of a nested one
	FieldFile       Field = "file"   // each file
	FieldFolder     Field = "folder" // the folders above each file, and its base name
	fieldGlob       Field = "glob"   // those of the files that may be globs
	FieldAnchor     Field = "anchor" // the files in which a decision or a fix is anchored
	FieldForbid     Field = "forbid" // see guard.Literals
	FieldAuthor     Field = "author"
	FieldAgent      Field = "agent"
	FieldSession    Field = "session"
	fieldBranch     Field = "branch"
	FieldOrigin     Field = "origin" // the id of the file that it was imported from
	FieldState      Field = "state"
	fieldLanguage   Field = "language"
)

const hashedSize = 7

// term returns a value as the field holds it. All but the text share a segment's
// labels, where a term starts with its Field. Names are long and each is new,
// which is the worst case for a dictionary, so they are hashed.
func (f Field) term(value string) []byte {
	switch f {
	case fieldText:
		return []byte(value)
	case FieldKey, FieldLink, FieldSupersedes:
		sum := sha256.Sum256([]byte(value))
		value = string(sum[:hashedSize])
	}
	return []byte(f.prefix() + value)
}

func (f Field) prefix() string {
	return string(f) + ":"
}

// terms is term for values in any letter case.
func (f Field) terms(values []string) [][]byte {
	terms := make([][]byte, len(values))
	for i, value := range values {
		terms[i] = f.term(strings.ToLower(value))
	}
	return terms
}

// The terms of FieldState.
const (
	StateInbox     = "inbox"
	StateRetired   = "retired" // by its status, or a plan with every phase ticked
	StateFaulty    = "faulty"
	StateEncrypted = "encrypted"
	StateChecked   = "checked" // see vault.Note.IsChecked
	StateLocked    = "locked"
	StateRaw       = "raw"     // see vault.Note.IsRaw
	StateGeneral   = "general" // it cites no file
)

// noBranch is the term for a note that names none. Git allows no such name.
const noBranch = "-"

// A header is what the index stores of a note: all but the body, which would
// double its size. A document's does follow it, after a line end, since to find
// a section again all of its file would have to be read and masked.
type header struct {
	vault.Note
	Targets    []string           `json:"targets,omitempty"`
	Successors []string           `json:"successors,omitempty"`
	ImplicitID bool               `json:"implicit_id,omitempty"`
	Fault      *vault.SyntaxError `json:"fault,omitempty"`
}

func encodeHeader(n *vault.Note) []byte {
	c := header{Note: *n, Targets: n.Targets, Successors: n.Successors, ImplicitID: n.ImplicitID, Fault: n.Fault}
	c.Body, c.Path = "", ""
	data, _ := json.Marshal(c) // a parsed note holds only what JSON can
	if n.IsDocument() {
		data = append(append(data, '\n'), n.Body...)
	}
	return data
}

func decodeHeader(data []byte) (*vault.Note, error) {
	var c header
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	err := decoder.Decode(&c)
	c.Note.Targets, c.Note.Successors, c.Note.ImplicitID, c.Note.Fault = c.Targets, c.Successors, c.ImplicitID, c.Fault
	return &c.Note, err
}

// document returns a note in the form that a segment is built from.
func (v *vocabulary) document(n *vault.Note, sig fsutil.FileSig) *segment.Document {
	text := v.textTerms(n)
	return &segment.Document{
		Row: segment.Row{
			Name: n.Name, ID: n.ID, Created: n.Created.UnixMilli(), Sig: sig,
			Length: text.length, SessionGroup: sessionGroupOf(n), Digest: n.Digest,
		},
		Text:   segment.Terms{Values: v.terms, Counts: text.counts},
		Labels: labelsOf(n, text.mayBeEnglish()),
		Stored: encodeHeader(n),
	}
}

func labelsOf(n *vault.Note, english bool) segment.Terms {
	labels := segment.Terms{Values: make([][]byte, 0, 24), Counts: make([]segment.TermCount, 0, 24)}
	add := func(field Field, values ...string) {
		lower := make([]string, len(values))
		for i, value := range values {
			lower[i] = strings.ToLower(value)
		}
		for _, value := range textutil.Unique(lower) {
			labels.Counts = append(labels.Counts, segment.TermCount{Term: int32(len(labels.Values)), Frequency: 1})
			labels.Values = append(labels.Values, field.term(value))
		}
	}
	var tags, folders, supersedes []string
	for _, tag := range n.Tags {
		tags = append(append(tags, tag), parents(tag)...)
	}
	files := FilesOf(n)
	for _, file := range files {
		folders = append(append(folders, file[strings.LastIndexByte(file, '/')+1:]), parents(file)...)
	}
	for _, reference := range n.Supersedes {
		supersedes = append(supersedes, vault.LinkKey(reference))
	}
	agent, _, _ := strings.Cut(n.Source, "/")
	add(FieldID, n.ID)
	add(FieldKey, append(n.Keys(), vault.LinkKey(n.Title))...)
	add(FieldLink, n.Targets...)
	add(FieldSupersedes, supersedes...)
	add(FieldRelearnt, n.Relearnt...)
	add(FieldType, n.Type)
	add(FieldTag, tags...)
	add(FieldFile, files...)
	add(FieldFolder, folders...)
	add(fieldGlob, slices.DeleteFunc(slices.Clone(n.Files), func(file string) bool { return !vault.IsGlob(file) })...)
	if n.Type == vault.Decision || n.Type == vault.Bugfix {
		add(FieldAnchor, files[len(n.Files):]...)
	}
	add(FieldForbid, guard.Literals(n)...)
	add(FieldAuthor, n.Author)
	add(FieldAgent, agent)
	add(FieldSession, n.Session)
	if n.Type == vault.Summary {
		add(fieldBranch, cmp.Or(n.Branch, noBranch))
	}
	add(FieldState, statesOf(n)...)
	if origin := n.Origin(); origin != "" {
		add(FieldOrigin, vault.FileID(origin))
	}
	if !english {
		add(fieldLanguage, notEnglish)
	}
	return labels
}

// FilesOf returns the files that a note lists or is anchored in.
func FilesOf(n *vault.Note) []string {
	files := append([]string(nil), n.Files...)
	for _, anchor := range n.Anchors {
		place, _, _ := strings.Cut(anchor, " v1:")
		if at := strings.LastIndexByte(place, ':'); at > 0 {
			files = append(files, place[:at])
		}
	}
	return files
}

func statesOf(n *vault.Note) []string {
	var states []string
	if n.InInbox() {
		states = append(states, StateInbox)
	}
	if n.Retired() || n.Type == vault.Plan && isFinished(n) {
		states = append(states, StateRetired)
	}
	if n.Encrypted {
		states = append(states, StateEncrypted)
	}
	if n.IsChecked() {
		states = append(states, StateChecked)
	}
	if n.Locked {
		states = append(states, StateLocked)
	}
	if n.IsRaw() {
		states = append(states, StateRaw)
	}
	if len(n.Files)+len(n.Anchors) == 0 {
		states = append(states, StateGeneral)
	}
	if n.Fault != nil {
		states = append(states, StateFaulty)
	}
	return states
}

func isFinished(plan *vault.Note) bool {
	_, open := plan.NextPhase()
	return !open
}

// parents returns a and a/b for a/b/c.
func parents(path string) []string {
	const deepest = 32 // or a long path would cost the square of its length
	var above []string
	for at, r := range path {
		if r == '/' && at > 0 && len(above) < deepest {
			above = append(above, path[:at])
		}
	}
	return above
}
