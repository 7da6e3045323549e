package memory

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"sync"
	"time"

	"memvault/index"
	"memvault/index/embed"
	"memvault/index/vectors"
)

const (
	// queryWait leaves a local server time to load its model.
	queryWait = 10 * time.Second
	// embeddedBySearch is how many missing vectors a search makes itself. More
	// are left to the detached child.
	embeddedBySearch = 8
	// Fewer tokens than this say too little of a prompt.
	leastPromptTokens = 24
)

// A sense is a query's vector, and the stores that it has been compared with.
type sense struct {
	m       *Memory
	model   string
	vector  []float32
	stores  map[string]*vectors.Store
	compare map[*index.Index]func(vectors.Key) (float64, bool)
}

func (m *Memory) newSense(model string, vector []float32) *sense {
	return &sense{m, model, vector, map[string]*vectors.Store{}, map[*index.Index]func(vectors.Key) (float64, bool){}}
}

// store opens the model's vectors in a folder, or with "" in this vault's.
func (s *sense) store(dir string) *vectors.Store {
	dir = cmp.Or(dir, s.m.vectorsDir())
	if s.stores[dir] == nil {
		s.stores[dir] = vectors.Open(filepath.Join(dir, s.model))
	}
	return s.stores[dir]
}

// closeness is an index.Meaning.
func (s *sense) closeness(d index.Doc) (float64, bool) {
	ix := d.Index()
	if s.compare[ix] == nil {
		s.compare[ix] = s.store(ix.Vectors).Compare(s.vector)
	}
	return s.compare[ix](vectorKey(d))
}

func (s *sense) close() {
	for _, store := range s.stores {
		store.Close()
	}
}

// meaningOf returns what a search compares notes with, and a function to call
// when it has. If the model is missing or fails, keywords answer alone.
func (r *reader) meaningOf(query string) (meaning index.Similarity, done func()) {
	m := r.m
	ctx, cancel := context.WithTimeout(context.Background(), queryWait)
	defer cancel()
	done = func() {}
	err := m.withEmbedder(func(e embed.Embedder) error {
		made, err := e.Embed(ctx, []string{m.forEmbedder(query)})
		if err != nil {
			return err
		}
		s := m.newSense(e.ID(), made[0])
		meaning, done = s.closeness, s.close
		store := s.store("")
		if err := store.Expect(len(s.vector)); err != nil {
			return err
		}
		missing, _ := r.lackingVectors(store)
		if len(missing) > embeddedBySearch {
			m.StartBackground()
		} else if err := m.embed(ctx, e, store, missing); err != nil {
			m.Log.Info("cannot embed new notes", "error", err)
		}
		return nil
	})
	if err != nil && !errors.Is(err, embed.ErrNoModel) {
		m.notify("searching by keywords alone: " + err.Error())
	}
	return meaning, done
}

// promptMeaning is meaningOf for a hook. It embeds the start of the prompt on
// another core while the index is searched, and waits only if it is asked
// about a note. It uses no server, and no model too slow for this machine.
func (m *Memory) promptMeaning(prompt string) (meaning index.Similarity, done func()) {
	if m.usesEndpoint() {
		return nil, func() {}
	}
	model, err := openModel()
	if err != nil {
		return nil, func() {}
	}
	tokens, s := model.QuickTokens(), m.newSense(model.ID(), nil)
	if tokens < leastPromptTokens || s.store("").Dimensions() == 0 {
		s.close()
		_ = model.Close()
		return nil, func() {}
	}
	vector := sync.OnceValue(func() []float32 {
		// There was no time to verify the model, and a hook must outlive damage.
		defer func() { _, _ = recover(), model.Close() }()
		return model.Vector(prompt, tokens)
	})
	go vector()
	return func(d index.Doc) (float64, bool) {
		s.vector = vector()
		return s.closeness(d)
	}, s.close
}
