package memory

import (
	"context"
	"fmt"

	"memvault/internal/extract"
	"memvault/internal/llm"
	"memvault/vault"
)

// Reword has the configured model rewrite a note's title, description and body.
func (m *Memory) Reword(ctx context.Context, id string) error {
	model, err := llm.New(m.Config.Extract, llm.Origin{})
	if err != nil {
		return err
	}
	notes, err := m.Show(id)
	if err != nil {
		return err
	}
	old := notes[0]
	if old.Encrypted {
		return fmt.Errorf("%s is encrypted, so no model is shown it; edit it by hand", old.ID)
	}
	prose, links := splitClosingLinks(old.Body)
	worded := vault.Note{ID: old.ID, Type: old.Type, Title: old.Title, Description: old.Description, Body: prose}
	worded.MapText(m.Scrub)
	if err := extract.Rewrite(ctx, model, &worded, m.Config.Language); err != nil {
		return err
	}
	return m.Locked(func() error {
		return m.rewrite(old, func(n *vault.Note) error {
			if n.Digest != old.Digest {
				return fmt.Errorf("%s changed while the model was at work; try again", old.Path)
			}
			n.Title, n.Description, n.Body, n.Source = worded.Title, worded.Description, worded.Body+links, model.Name()
			return nil
		})
	})
}
