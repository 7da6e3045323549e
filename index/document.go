package index

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"strings"

	segment "github.com/blugelabs/bluge_segment_api"

	"memvault/internal/fsutil"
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
	FieldAuthor     Field = "author"
	FieldAgent      Field = "agent"
	FieldSession    Field = "session"
	FieldState      Field = "state"
)

// Bluge pays for each field of each note, so all but the text share one, in
// which a term starts with its Field. The card is stored, not searched.
const textField, labelsField, cardField = "text", "labels", "card"

const hashedSize = 7

// term returns a value as the field holds it. Names are long and each is new,
// which is the worst case for a dictionary, so they are hashed.
func (f Field) term(value string) []byte {
	switch f {
	case fieldText:
		return []byte(value)
	case FieldKey, FieldLink, FieldSupersedes:
		sum := sha256.Sum256([]byte(value))
		value = string(sum[:hashedSize])
	}
	return []byte(string(f) + ":" + value)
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
	StateLocked    = "locked"
)

// A card is what the index stores of a note: all but the body, which would
// double its size.
type card struct {
	vault.Note
	Targets    []string           `json:"targets,omitempty"`
	ImplicitID bool               `json:"implicit_id,omitempty"`
	Fault      *vault.SyntaxError `json:"fault,omitempty"`
}

func encodeCard(n *vault.Note) []byte {
	c := card{Note: *n, Targets: n.Targets, ImplicitID: n.ImplicitID, Fault: n.Fault}
	c.Body, c.Computed = "", vault.Computed{Encrypted: n.Encrypted, Locked: n.Locked}
	data, _ := json.Marshal(c) // a parsed note holds only what JSON can
	return data
}

func decodeCard(data []byte) (*vault.Note, error) {
	var c card
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	err := decoder.Decode(&c)
	c.Note.Targets, c.Note.ImplicitID, c.Note.Fault = c.Targets, c.ImplicitID, c.Fault
	return &c.Note, err
}

// A document is a note in the form that bluge builds a segment from.
type document struct {
	row                row
	text, labels, card field
}

func (v *vocabulary) document(n *vault.Note, stamp fsutil.FileSig) *document {
	text, length := v.textTerms(n)
	d := &document{
		row:    row{name: n.Name, id: n.ID, created: n.Created.UnixMilli(), stamp: stamp, length: length, sitting: sittingOf(n), digest: n.Digest},
		text:   field{name: textField, terms: v.terms, counts: text},
		labels: field{name: labelsField, terms: make([][]byte, 0, 24), counts: make([]counted, 0, 24)},
		card:   field{name: cardField, stored: encodeCard(n)},
	}
	var tags, folders, supersedes []string
	for _, tag := range n.Tags {
		tags = append(append(tags, tag), parents(tag)...)
	}
	files := filesOf(n)
	for _, file := range files {
		folders = append(append(folders, file[strings.LastIndexByte(file, '/')+1:]), parents(file)...)
	}
	for _, reference := range n.Supersedes {
		supersedes = append(supersedes, vault.LinkKey(reference))
	}
	agent, _, _ := strings.Cut(n.Source, "/")
	d.add(FieldID, n.ID)
	d.add(FieldKey, append(n.Keys(), vault.LinkKey(n.Title))...)
	d.add(FieldLink, n.Targets...)
	d.add(FieldSupersedes, supersedes...)
	d.add(FieldRelearnt, n.Relearnt...)
	d.add(FieldType, n.Type)
	d.add(FieldTag, tags...)
	d.add(FieldFile, files...)
	d.add(FieldFolder, folders...)
	d.add(FieldAuthor, n.Author)
	d.add(FieldAgent, agent)
	d.add(FieldSession, n.Session)
	d.add(FieldState, statesOf(n)...)
	return d
}

// filesOf returns the files that a note lists or is anchored in.
func filesOf(n *vault.Note) []string {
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
	if n.Locked {
		states = append(states, StateLocked)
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

func (d *document) add(name Field, values ...string) {
	lower := make([]string, len(values))
	for i, value := range values {
		lower[i] = strings.ToLower(value)
	}
	f := &d.labels
	for _, value := range textutil.Unique(lower) {
		f.counts = append(f.counts, counted{term: int32(len(f.terms)), frequency: 1})
		f.terms = append(f.terms, name.term(value))
	}
}

func (d *document) Analyze() {}

func (d *document) EachField(visit segment.VisitField) {
	visit(&d.text)
	visit(&d.labels)
	visit(&d.card)
}

type field struct {
	name   string
	terms  [][]byte // which notes may share
	counts []counted
	stored []byte
}

// A counted is a term, by its number, and how much of it a note has. There are
// many, so it is small and has no pointer to follow.
type counted struct {
	term      int32
	frequency frequency
}

func (f *field) Name() string         { return f.name }
func (f *field) Length() int          { return len(f.counts) }
func (f *field) Value() []byte        { return f.stored }
func (f *field) Index() bool          { return f.stored == nil }
func (f *field) Store() bool          { return f.stored != nil }
func (f *field) IndexDocValues() bool { return false }

func (f *field) EachTerm(visit segment.VisitTerm) {
	var t term
	for _, c := range f.counts {
		t = term{f.terms[c.term], int(c.frequency)}
		visit(&t)
	}
}

type term struct {
	value     []byte
	frequency int
}

func (t *term) Term() []byte                       { return t.value }
func (t *term) Frequency() int                     { return t.frequency }
func (t *term) EachLocation(segment.VisitLocation) {}
