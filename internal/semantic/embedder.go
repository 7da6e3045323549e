package semantic

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"memvault/index"
	"memvault/index/embed"
	"memvault/index/vectors"
	"memvault/internal/config"
	"memvault/vault"
)

const (
	// notesPerBatch is how many vectors an interruption can lose.
	notesPerBatch = 32
	// embeddedBytes is more of a note than any embedder reads.
	embeddedBytes = 4096
	// unusedModelLifetime spares the vectors of those who switch between two models.
	unusedModelLifetime = 7 * 24 * time.Hour
)

// Options say whose vectors to make, with what, and where they go.
type Options struct {
	Settings config.Embed
	Vault    *vault.Vault
	// Dir has a folder of vectors for each model.
	Dir string
	// Redact is applied to all that is sent to a server.
	Redact   func(string) string
	Progress func(done, total int)
}

func (o Options) usesServer() bool { return o.Settings.BaseURL != "" }

// An Embedder is the user's source of vectors, with those that it has made.
type Embedder struct {
	Options
	source embed.Embedder
	// model is the source, unless that is a server.
	model *embed.Model
	store *vectors.Store
}

// Open returns embed.ErrNoModel if the user has no source of vectors.
func Open(o Options) (*Embedder, error) {
	e := &Embedder{Options: o}
	if o.usesServer() {
		if o.Settings.Model == "" {
			return nil, fmt.Errorf("embed.base_url is set but embed.model is not; name a model of %s", o.Settings.BaseURL)
		}
		e.source = &embed.Endpoint{BaseURL: o.Settings.BaseURL, Model: o.Settings.Model, Key: os.Getenv("MEMVAULT_EMBED_API_KEY")}
	} else {
		model, err := openModel()
		if err != nil {
			return nil, err
		}
		if err := model.Verify(); err != nil {
			_ = model.Close()
			return nil, err
		}
		e.source, e.model = model, model
	}
	e.store = vectors.Open(filepath.Join(o.Dir, e.source.ID()))
	return e, nil
}

// Close frees the model and the vectors.
func (e *Embedder) Close() {
	e.store.Close()
	if e.model != nil {
		_ = e.model.Close()
	}
}

// Name returns the name of the model.
func (e *Embedder) Name() string { return e.source.Name() }

// A Pending is a note that lacks a vector.
type Pending struct {
	key  vectors.Key
	name string
	// text is that of a document's section, which only the index holds.
	text string
}

func keyOf(d index.Doc) vectors.Key { return vectors.KeyOf(d.ID(), d.Digest()) }

// Missing returns the vault's notes that should have a vector and have none,
// newest first, and the number that have one.
func (e *Embedder) Missing(notes index.Set) (missing []Pending, ready int) {
	var docs []index.Doc
	for d := range notes.All(index.Filter{}) {
		if e.store.Has(keyOf(d)) {
			ready++
		} else if e.mayEmbed(d) {
			docs = append(docs, d)
		}
	}
	slices.SortFunc(docs, func(a, b index.Doc) int { return b.Compare(a) })
	for _, d := range docs {
		p := Pending{key: keyOf(d), name: d.Name()}
		if d.IsDocument() {
			section, _ := d.Read() // from the index, so it cannot fail
			p.text = gist(section)
		}
		missing = append(missing, p)
	}
	return missing, ready
}

// mayEmbed keeps encrypted notes from servers.
func (e *Embedder) mayEmbed(d index.Doc) bool {
	if !vault.IsEncrypted(d.Name()) {
		return true
	}
	n := d.Note()
	return n != nil && !n.Locked && !e.usesServer()
}

// Embed gives the notes their vectors.
func (e *Embedder) Embed(ctx context.Context, missing []Pending) error {
	e.dropUnusedModels()
	done := 0
	for batch := range slices.Chunk(missing, notesPerBatch) {
		if err := e.embedBatch(ctx, batch); err != nil {
			return err
		}
		done += len(batch)
		e.Progress(done, len(missing))
	}
	return nil
}

func (e *Embedder) embedBatch(ctx context.Context, batch []Pending) error {
	var keys []vectors.Key
	var texts []string
	for _, p := range batch {
		if e.store.Has(p.key) { // another process has got there first
			continue
		}
		if p.text != "" {
			keys = append(keys, p.key)
			texts = append(texts, p.text)
			continue
		}
		// A note that has changed or gone since is left for the next time.
		if n, err := e.Vault.Read(p.name); err == nil && vectors.KeyOf(n.ID, n.Digest) == p.key {
			keys = append(keys, p.key)
			texts = append(texts, gist(n))
		}
	}
	if len(keys) == 0 {
		return nil
	}
	made, err := e.vectorsOf(ctx, texts...)
	if err != nil {
		return err
	}
	return e.store.Add(keys, made)
}

func (e *Embedder) vectorsOf(ctx context.Context, texts ...string) ([][]float32, error) {
	if e.usesServer() {
		for i, text := range texts {
			texts[i] = e.Redact(text)
		}
	}
	return e.source.Embed(ctx, texts)
}

func (e *Embedder) dropUnusedModels() {
	models, _ := os.ReadDir(e.Dir)
	for _, model := range models {
		info, err := model.Info()
		if err == nil && model.Name() != e.source.ID() && time.Since(info.ModTime()) > unusedModelLifetime {
			_ = os.RemoveAll(filepath.Join(e.Dir, model.Name())) // the next run tries again
		}
	}
}

// gist returns the text that stands for a note: its start, with nothing twice.
func gist(n *vault.Note) string {
	start := index.WithoutLinkTargets(n.Body[:min(len(n.Body), embeddedBytes)])
	body := strings.TrimPrefix(strings.TrimSpace(start), "# "+n.Title)
	text := body
	for _, lead := range []string{n.Description, n.Title} {
		if lead != n.ID && !strings.HasPrefix(strings.TrimSpace(body), strings.TrimSuffix(lead, "…")) {
			text = lead + "\n" + text
		}
	}
	return text
}

// Wipe destroys what any model with a folder in dir has made of a note.
func Wipe(dir, id string) error {
	models, _ := os.ReadDir(dir)
	var errs []error
	for _, model := range models {
		store := vectors.Open(filepath.Join(dir, model.Name()))
		errs = append(errs, store.Wipe(id))
		store.Close()
	}
	return errors.Join(errs...)
}
