package memory

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"memvault/index/embed"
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
