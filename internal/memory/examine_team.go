package memory

import (
	"context"
	"fmt"

	"memvault/index"
	"memvault/vault"
)

// examineKeys finds what keeps the user from reading or sharing encrypted notes.
func (m *Memory) examineKeys(context.Context) []Finding {
	if !m.Vault.Exists(vault.RecipientsFile) {
		return nil
	}
	pending, err := m.Keys.Pending()
	if err != nil {
		return []Finding{Problemf("keys", "%v", err)}
	}
	var findings []Finding
	for _, r := range pending {
		findings = append(findings, Warningf("keys", "notes are not encrypted to %s until you run `memvault key accept`", r))
	}
	err = m.read(index.Stat, func(r *reader) error { return lockedError(r.Set) })
	if err != nil {
		return append(findings, Warningf("keys", "%v", err))
	}
	return append(findings, Okf("keys", "your key opens every encrypted note; keep a backup of it"))
}

// lockedError says how many notes are locked and why, if any are.
func lockedError(set index.Set) error {
	locked := set.Having(index.FieldState, index.StateLocked)
	if len(locked) == 0 {
		return nil
	}
	_, err := locked[0].Index().Vault.ReadFile(locked[0].Name())
	if err == nil || len(locked) == 1 {
		return err
	}
	return fmt.Errorf("%d notes are locked, such as %w", len(locked), err)
}

// examineProjects finds the other projects that are out of date or gone.
func (m *Memory) examineProjects(context.Context) []Finding {
	projects, err := Projects()
	if err != nil {
		return []Finding{Problemf("projects", "%v", err)}
	}
	var findings []Finding
	for _, p := range projects {
		if err := m.staleness(p.Name, p.Status); err != nil && p.URL != "" {
			findings = append(findings, Warningf("projects", "%v", err))
		}
	}
	return findings
}
