package memory

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"memvault/index"
	"memvault/index/embed"
	"memvault/index/vectors"
	"memvault/internal/proc"
	"memvault/vault"
)

const (
	// notesPerBatch is how many vectors an interruption can lose.
	notesPerBatch = 32
	// embeddedBytes is more of a note than any embedder reads.
	embeddedBytes = 4096
)

// A VectorStatus says how far search by meaning is ready.
type VectorStatus struct {
	// Model is "" if there is none, and then keywords answer alone.
	Model          string
	Ready, Missing int
}

// A pending is a note that lacks a vector.
type pending struct {
	key  vectors.Key
	name string
}

// Embed gives every note a vector, newest first. With no model it does nothing.
func (m *Memory) Embed(ctx context.Context) (VectorStatus, error) {
	status, err := m.survey(func(e embed.Embedder, store *vectors.Store, missing []pending) error {
		return m.embed(ctx, e, store, missing)
	})
	if err == nil {
		status.Ready, status.Missing = status.Ready+status.Missing, 0
	}
	return status, err
}

// survey finds the notes that lack a vector, and then, with the index closed,
// hands them to work.
func (m *Memory) survey(work func(embed.Embedder, *vectors.Store, []pending) error) (status VectorStatus, err error) {
	err = m.withEmbedder(func(e embed.Embedder) error {
		store := vectors.Open(filepath.Join(m.vectorsDir(), e.ID()))
		defer store.Close()
		var missing []pending
		if err := m.read(index.Stat, func(r *reader) error {
			var ready int
			missing, ready = r.lackingVectors(store)
			status = VectorStatus{Model: e.Name(), Ready: ready, Missing: len(missing)}
			return nil
		}); err != nil {
			return err
		}
		return work(e, store, missing)
	})
	if errors.Is(err, embed.ErrNoModel) {
		return status, nil
	}
	return status, err
}

func (m *Memory) vectorsDir() string { return filepath.Join(m.State.Shared, "vectors") }

func vectorKey(d index.Doc) vectors.Key { return vectors.KeyOf(d.ID(), d.Digest()) }

// lackingVectors returns this vault's notes that should have a vector and have
// none, newest first, and the number that have one.
func (r *reader) lackingVectors(store *vectors.Store) (missing []pending, ready int) {
	var docs []index.Doc
	for _, ix := range r.Set {
		if ix.Vault != r.m.Vault {
			continue
		}
		for d := range (index.Set{ix}).All(index.Filter{}) {
			if store.Has(vectorKey(d)) {
				ready++
			} else if !vault.IsEncrypted(d.Name()) || r.m.mayEmbed(d.Note()) {
				docs = append(docs, d)
			}
		}
	}
	slices.SortFunc(docs, func(a, b index.Doc) int { return b.Compare(a) })
	for _, d := range docs {
		missing = append(missing, pending{vectorKey(d), d.Name()})
	}
	return missing, ready
}

// mayEmbed keeps encrypted notes from servers.
func (m *Memory) mayEmbed(n *vault.Note) bool {
	return n != nil && !n.Locked && (!n.Encrypted || !m.usesEndpoint())
}

func (m *Memory) embed(ctx context.Context, e embed.Embedder, store *vectors.Store, missing []pending) error {
	m.dropOldVectors(e.ID())
	for done := 0; done < len(missing); {
		var (
			keys  []vectors.Key
			texts []string
		)
		for ; done < len(missing) && len(keys) < notesPerBatch; done++ {
			p := missing[done]
			if store.Has(p.key) { // another process has got there first
				continue
			}
			// A note that has changed or gone since is left for the next time.
			if n, err := m.Vault.Read(p.name); err == nil && vectors.KeyOf(n.ID, n.Digest) == p.key {
				keys, texts = append(keys, p.key), append(texts, m.forEmbedder(gist(n)))
			}
		}
		if len(keys) > 0 {
			made, err := e.Embed(ctx, texts)
			if err == nil {
				err = store.Add(keys, made)
			}
			if err != nil {
				return err
			}
		}
		m.ReportProgress("embedding", done, len(missing))
	}
	return nil
}

// dropOldVectors deletes the vectors of other models. It waits a week after
// the last one was made, for those who switch between two.
func (m *Memory) dropOldVectors(current string) {
	models, _ := os.ReadDir(m.vectorsDir())
	for _, model := range models {
		if info, err := model.Info(); err == nil && model.Name() != current && m.Now().Sub(info.ModTime()) > 7*24*time.Hour {
			_ = os.RemoveAll(filepath.Join(m.vectorsDir(), model.Name())) // the next run tries again
		}
	}
}

// gist returns the text that stands for a note: its start, with nothing twice.
func gist(n *vault.Note) string {
	body := strings.TrimPrefix(strings.TrimSpace(index.WithoutLinkTargets(n.Body[:min(len(n.Body), embeddedBytes)])), "# "+n.Title)
	text := body
	for _, lead := range []string{n.Description, n.Title} {
		if lead != n.ID && !strings.HasPrefix(strings.TrimSpace(body), strings.TrimSuffix(lead, "…")) {
			text = lead + "\n" + text
		}
	}
	return text
}

// wipeVectors destroys what any model has made of a note that is removed.
func (m *Memory) wipeVectors(id string) error {
	models, _ := os.ReadDir(m.vectorsDir())
	var errs []error
	for _, model := range models {
		store := vectors.Open(filepath.Join(m.vectorsDir(), model.Name()))
		errs = append(errs, store.Wipe(id))
		store.Close()
	}
	return errors.Join(errs...)
}

// EmbedLater starts the detached child, which makes the missing vectors.
func (m *Memory) EmbedLater() { m.StartBackground() }

// EmbedInBackground is Embed for the detached child, which nobody should feel.
func (m *Memory) EmbedInBackground(ctx context.Context) error {
	_, err := m.survey(func(e embed.Embedder, store *vectors.Store, missing []pending) error {
		if len(missing) > 0 {
			proc.Yield()
		}
		return m.embed(ctx, e, store, missing)
	})
	return err
}
