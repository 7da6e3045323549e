package memory

import (
	"context"
	"errors"

	"memvault/index"
	"memvault/index/embed"
	"memvault/internal/semantic"
)

// embeddedBySearch is how many missing vectors a search makes itself. More are
// left to the background.
const embeddedBySearch = 8

// Vectors says how this vault's notes get their vectors.
func (e *Env) Vectors() semantic.Options {
	return semantic.Options{
		Settings: e.Config.Embed, Vault: e.Vault, Dir: e.State.VectorsDir(),
		Redact:   func(text string) string { return e.Redactor().Text(text) },
		Progress: func(done, total int) { e.Progress("embedding", done, total) },
	}
}

// queryVector returns what a search compares notes with. If the model is
// missing or fails, keywords answer alone.
func (v *View) queryVector(text string) *semantic.Query {
	var query *semantic.Query
	embedder, err := semantic.Open(v.env.Vectors())
	if err == nil {
		defer embedder.Close()
		query, err = embedder.Query(v.ctx, text)
	}
	if err != nil {
		if !errors.Is(err, embed.ErrNoModel) {
			v.env.Notify("searching by keywords alone: " + err.Error())
		}
		return nil
	}
	missing, _ := embedder.Missing(v.ownNotes())
	if len(missing) > embeddedBySearch {
		v.lacksVectors = true
		return query
	}
	ctx, cancel := context.WithTimeout(v.ctx, semantic.QueryWait)
	defer cancel()
	if err := embedder.Embed(ctx, missing); err != nil {
		v.env.Log.Info("cannot embed new notes", "error", err)
	}
	return query
}

// A VectorStatus says how far search by meaning is ready.
type VectorStatus struct {
	// Model is "" if there is none, and then keywords answer alone.
	Model          string
	Ready, Missing int
}

// Embed gives every note a vector, newest first. With no model it does nothing.
func (e *Env) Embed(ctx context.Context) (VectorStatus, error) {
	status, err := e.MissingVectors(ctx, func(embedder *semantic.Embedder, missing []semantic.Pending) error {
		return embedder.Embed(ctx, missing)
	})
	if err == nil {
		status.Ready, status.Missing = status.Ready+status.Missing, 0
	}
	return status, err
}

// MissingVectors finds the notes that lack a vector, and then, with the index
// closed, hands them to work. With no model it does nothing.
func (e *Env) MissingVectors(ctx context.Context, work func(*semantic.Embedder, []semantic.Pending) error) (VectorStatus, error) {
	embedder, err := semantic.Open(e.Vectors())
	if errors.Is(err, embed.ErrNoModel) {
		return VectorStatus{}, nil
	} else if err != nil {
		return VectorStatus{}, err
	}
	defer embedder.Close()
	status := VectorStatus{Model: embedder.Name()}
	var missing []semantic.Pending
	err = e.ReadWithDocuments(ctx, index.Stat, func(v *View) error {
		missing, status.Ready = embedder.Missing(v.notes)
		return nil
	})
	if err != nil {
		return VectorStatus{}, err
	}
	status.Missing = len(missing)
	return status, work(embedder, missing)
}
