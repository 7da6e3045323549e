package semantic

import (
	"context"
	"path/filepath"
	"sync"
	"time"

	"memvault/index"
	"memvault/index/vectors"
)

const (
	// QueryWait leaves a local server time to load its model.
	QueryWait = 10 * time.Second
	// Fewer tokens than this say too little of a prompt.
	leastPromptTokens = 24
)

// A Query is a text's vector, and the stores that it has been compared with.
// A nil Query compares nothing, and keywords answer alone.
type Query struct {
	model   string
	vector  func() []float32
	stores  map[string]*vectors.Store
	compare map[*index.Index]func(vectors.Key) (float64, bool)
}

func newQuery(model string) *Query {
	return &Query{
		model:   model,
		stores:  map[string]*vectors.Store{},
		compare: map[*index.Index]func(vectors.Key) (float64, bool){},
	}
}

// Query embeds the text of a search.
func (e *Embedder) Query(ctx context.Context, text string) (*Query, error) {
	ctx, cancel := context.WithTimeout(ctx, QueryWait)
	defer cancel()
	made, err := e.vectorsOf(ctx, text)
	if err != nil {
		return nil, err
	}
	if err := e.store.Expect(len(made[0])); err != nil {
		return nil, err
	}
	q := newQuery(e.source.ID())
	q.vector = func() []float32 { return made[0] }
	return q, nil
}

// Probe checks that the source of vectors answers.
func (e *Embedder) Probe(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, QueryWait)
	defer cancel()
	_, err := e.vectorsOf(ctx, "memvault doctor")
	return err
}

// PromptQuery is Query for a hook. It embeds the start of the prompt on another
// core while the index is searched, and waits only if it is asked about a note.
// It uses no server, and no model too slow for this machine.
func PromptQuery(o Options, prompt string) *Query {
	if o.usesServer() {
		return nil
	}
	model, err := openModel()
	if err != nil {
		return nil
	}
	tokens, q := model.QuickTokens(), newQuery(model.ID())
	if tokens < leastPromptTokens || q.store(o.Dir).Dimensions() == 0 {
		q.Close()
		_ = model.Close()
		return nil
	}
	q.vector = sync.OnceValue(func() []float32 {
		// There was no time to verify the model, and a hook must outlive damage.
		defer func() { _, _ = recover(), model.Close() }()
		return model.Vector(prompt, tokens)
	})
	go q.vector()
	return q
}

func (q *Query) store(dir string) *vectors.Store {
	if q.stores[dir] == nil {
		q.stores[dir] = vectors.Open(filepath.Join(dir, q.model))
	}
	return q.stores[dir]
}

// Similarity returns what the index ranks notes by.
func (q *Query) Similarity() index.Similarity {
	if q == nil {
		return nil
	}
	return func(d index.Doc) (float64, bool) {
		ix := d.Index()
		if q.compare[ix] == nil {
			q.compare[ix] = q.store(ix.Vectors).Compare(q.vector())
		}
		return q.compare[ix](keyOf(d))
	}
}

// Close frees the stores.
func (q *Query) Close() {
	if q == nil {
		return
	}
	for _, store := range q.stores {
		store.Close()
	}
}
