package memory

import (
	"time"

	"memvault/index"
	"memvault/internal/llm"
	"memvault/internal/recall"
)

// Stats describes a vault.
type Stats struct {
	Project string         `json:"project"`
	Vault   string         `json:"vault"`
	Notes   int            `json:"notes"`
	Inbox   int            `json:"inbox"`
	Types   map[string]int `json:"types"`
	Oldest  time.Time      `json:"oldest,omitzero"`
	Newest  time.Time      `json:"newest,omitzero"`
	// Model is what models have cost this user, in all repositories.
	Model llm.Usage `json:"model"`
	// Recall is what hooks have injected in this clone.
	Recall map[recall.Moment]recall.Cost `json:"recall"`
}

// Stats counts the vault's notes.
func (m *Memory) Stats() (Stats, error) {
	stats := Stats{Project: m.Project(), Vault: m.PathOf(""), Model: llm.ReadUsage(), Recall: m.costs().Totals()}
	err := m.read(index.Stat, func(r *reader) error {
		stats.Notes, stats.Types = r.Count(), r.Values(index.FieldType, "")
		stats.Inbox = r.Values(index.FieldState, "")[index.StateInbox]
		for d := range r.All(index.Filter{}) {
			if created := d.Created(); stats.Oldest.IsZero() || created.Before(stats.Oldest) {
				stats.Oldest = created
			}
			if created := d.Created(); created.After(stats.Newest) {
				stats.Newest = created
			}
		}
		return nil
	})
	return stats, err
}

// Values returns the values of a field that start with prefix, such as tags,
// each with its number of notes.
func (m *Memory) Values(field index.Field, prefix string) (counts map[string]int, err error) {
	err = m.read(index.Hook, func(r *reader) error {
		counts = r.Values(field, prefix)
		return nil
	})
	return counts, err
}
