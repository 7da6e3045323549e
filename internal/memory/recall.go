package memory

import (
	"path/filepath"

	"memvault/index"
	"memvault/internal/config"
	"memvault/internal/event"
	"memvault/internal/recall"
	"memvault/vault"
)

// Recall returns the text to inject for an event, which is usually "". An
// event without a session is a preview: it is not recorded as told.
func (m *Memory) Recall(e event.Event) (string, error) {
	if m.Config.Recall.Mode == config.RecallManual || e.Kind != event.SessionStart {
		return "", nil
	}
	m = m.forRecall(e)
	care, told := index.Fresh, recall.Told{}
	if e.Session != "" {
		care, told = index.Quick, recall.OpenTold(filepath.Join(m.State.Shared, "told"), e.Session)
	}
	// Only a resumed session still has what it was told.
	if e.Cause != "resume" {
		told.Forget()
	}
	var injection recall.Injection
	err := m.read(care, func(r *reader) error {
		injection = m.recaller(r, told).AtStart(m.focus())
		return nil
	})
	if err != nil {
		return "", err
	}
	if err := told.Add(injection); err != nil {
		m.Log.Warn("cannot record what was injected", "error", err)
	}
	return injection.Text, nil
}

func (m *Memory) recaller(r *reader, told recall.Told) *recall.Recaller {
	return &recall.Recaller{
		Notes: r.Set, Settings: m.Config.Recall, Labels: m.Labels(), Now: m.Now(), Told: told,
		Present: func(d index.Doc) *vault.Note {
			if n := r.card(d); n != nil && !r.hidden(d, n) {
				return n
			}
			return nil
		},
	}
}

// focus returns the files and folders that the session is likely to be about.
func (m *Memory) focus() []string {
	if folder, inside := m.relative(m.Dir); inside && folder != "." {
		return []string{folder}
	}
	return nil
}
