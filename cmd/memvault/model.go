package main

import (
	"context"
	"io"
	"os"

	"github.com/spf13/cobra"

	"memvault/index/embed"
	"memvault/internal/dispatch"
	"memvault/internal/memory"
	"memvault/internal/semantic"
	"memvault/internal/terminal"
)

func newModelCommand(app *app) *cobra.Command {
	return parent("model", "Get the model for search by meaning", newModelPullCommand(app))
}

func newModelPullCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:   "pull [NAME|DIR]",
		Short: "Get the embedding model, for all your vaults",
		Long: `Get the embedding model, for all your vaults. It runs inside memvault.

  english        all-MiniLM-L6-v2, the default (91 MB to download)
  multilingual   paraphrase-multilingual-MiniLM-L12-v2, 50 languages (480 MB)
  OWNER/NAME     another BERT sentence model on Hugging Face; @REVISION pins it
  DIR            a folder with config.json, tokenizer.json and model.safetensors

An interrupted download resumes. HF_ENDPOINT, HF_TOKEN, HF_HOME, HF_HUB_CACHE
and HF_HUB_OFFLINE mean what they do to Hugging Face's own tools.`,
		Example: "  memvault model pull\n  memvault model pull multilingual",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			source := embed.DefaultModel
			if len(args) > 0 {
				source = args[0]
			}
			if _, err := os.Stat(app.path(source)); err == nil {
				source = app.path(source)
			}
			name, err := app.pullModel(cmd.Context(), source)
			if err != nil {
				return err
			}
			return app.print(map[string]string{"model": name},
				"Pulled "+name+". Notes get their vectors in the background; `memvault reindex` waits for them.")
		},
	}
}

// pullModel gets a model, and sets it to work on the vault here, if there is one.
func (a *app) pullModel(ctx context.Context, source string) (string, error) {
	name, err := semantic.PullModel(ctx, source, func(file string, size int64) io.Writer {
		return terminal.Download(a.stderr, file, size)
	})
	if err != nil {
		return "", err
	}
	if store, err := memory.Open(a.memoryOptions()); err == nil {
		if store.Config.Embed.BaseURL != "" {
			a.sayf("embed.base_url is set, so the model is not used until you unset it")
		}
		dispatch.StartBackground(store.Env, program())
	}
	return name, nil
}
