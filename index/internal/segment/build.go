package segment

import (
	"math"

	bluge "github.com/blugelabs/bluge_segment_api"
	"github.com/blugelabs/ice"
)

// A Document is a note in the form that a segment is built from.
type Document struct {
	Row
	Text, Labels Terms
	// Stored is kept as it is, and not searched.
	Stored []byte
}

// Terms are what a document has in one Field.
type Terms struct {
	// Values may be shared among documents, and hold more than Counts uses.
	Values [][]byte
	Counts []TermCount
}

// A TermCount is a term, by its place in Values, and its frequency. There are
// many, so it is small and has no pointer to follow.
type TermCount struct {
	Term, Frequency int32
}

// Build makes a segment of the documents, as a file in dir. If dir is "" or
// cannot be written, the segment is kept in memory.
func Build(dir string, documents []*Document) (*Segment, error) {
	batch := make([]bluge.Document, len(documents))
	rows := make([]Row, len(documents))
	for i, d := range documents {
		batch[i] = &document{
			{name: Text, terms: d.Text},
			{name: Labels, terms: d.Labels},
			{name: storedField, stored: d.Stored},
		}
		rows[i] = d.Row
	}
	// Lengths are in the table, since bluge's own do not survive a merge.
	built, _, err := ice.New(batch, func(string, int) float32 { return math.Float32frombits(1) })
	if err != nil {
		return nil, err
	}
	return content{rows, built}.store(dir)
}

// The types below are bluge's interfaces for a document, its fields and their terms.

type document [3]field

func (d *document) Analyze() {}

func (d *document) EachField(visit bluge.VisitField) {
	for i := range d {
		visit(&d[i])
	}
}

type field struct {
	name   Field
	terms  Terms
	stored []byte
}

func (f *field) Name() string         { return string(f.name) }
func (f *field) Length() int          { return len(f.terms.Counts) }
func (f *field) Value() []byte        { return f.stored }
func (f *field) Index() bool          { return f.name != storedField }
func (f *field) Store() bool          { return f.name == storedField }
func (f *field) IndexDocValues() bool { return false }

func (f *field) EachTerm(visit bluge.VisitTerm) {
	var t term
	for _, c := range f.terms.Counts {
		t = term{f.terms.Values[c.Term], int(c.Frequency)}
		visit(&t)
	}
}

type term struct {
	value     []byte
	frequency int
}

func (t *term) Term() []byte                     { return t.value }
func (t *term) Frequency() int                   { return t.frequency }
func (t *term) EachLocation(bluge.VisitLocation) {}
