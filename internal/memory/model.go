package memory

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"memvault/index/embed"
	"memvault/index/vectors"
)

// PullModel gets the embedding model for all of this user's vaults, and returns
// its name. The source is as for embed.Pull.
func PullModel(ctx context.Context, source string, progress embed.Progress) (string, error) {
	dir := modelDir()
	if dir == "" {
		return "", errors.New("there is no cache folder to keep the model in; set HOME")
	}
	return embed.Pull(ctx, dir, source, progress)
}

func modelDir() string {
	cache, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(cache, "memvault", "model")
}

func openModel() (*embed.Model, error) {
	if dir := modelDir(); dir != "" {
		return embed.Open(dir)
	}
	return nil, embed.ErrNoModel
}

// HasModel reports whether this user has pulled a model that still opens.
func HasModel() bool {
	model, err := openModel()
	return err == nil && model.Close() == nil
}

// usesEndpoint reports whether vectors come from a server.
func (m *Memory) usesEndpoint() bool { return m.Config.Embed.BaseURL != "" }

// withEmbedder calls use with the user's source of vectors, or returns
// embed.ErrNoModel.
func (m *Memory) withEmbedder(use func(embed.Embedder) error) error {
	if settings := m.Config.Embed; m.usesEndpoint() {
		if settings.Model == "" {
			return fmt.Errorf("embed.base_url is set but embed.model is not; name a model of %s", settings.BaseURL)
		}
		return use(&embed.Endpoint{BaseURL: settings.BaseURL, Model: settings.Model, Key: os.Getenv("MEMVAULT_EMBED_API_KEY")})
	}
	model, err := openModel()
	if err != nil {
		return err
	}
	defer func() { _ = model.Close() }()
	if err := model.Verify(); err != nil {
		return err
	}
	return use(model)
}

// forEmbedder returns text as it may be given to the source of vectors.
func (m *Memory) forEmbedder(text string) string {
	if m.usesEndpoint() {
		return m.Scrub(text)
	}
	return text
}

// examineVectors says how far search by meaning is ready, and tries the model.
func (m *Memory) examineVectors(ctx context.Context) []Finding {
	status, err := m.survey(func(e embed.Embedder, _ *vectors.Store, _ []pending) error {
		ctx, cancel := context.WithTimeout(ctx, queryWait)
		defer cancel()
		_, err := e.Embed(ctx, []string{"memvault doctor"})
		return err
	})
	const check = "meaning"
	switch {
	case err != nil:
		return []Finding{Problemf(check, "keywords answer alone: %v", err)}
	case status.Model == "":
		return []Finding{Okf(check, "keywords answer alone: %v", embed.ErrNoModel)}
	case status.Missing > 0:
		return []Finding{Warningf(check, "%d of %d notes have no vector from %s yet, and are found by keywords alone; `memvault reindex` makes them now",
			status.Missing, status.Missing+status.Ready, status.Model)}
	}
	return []Finding{Okf(check, "every note has a vector from %s", status.Model)}
}
