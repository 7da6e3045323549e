package memory

import (
	"os"
	"path/filepath"
	"time"

	"memvault/internal/fsutil"
	"memvault/vault"
)

// Exposure says what an agent may have read that must not reach this
// repository in plain text, however the agent rewords it.
//
// It is kept by time and not by session, since neither an MCP call nor a
// command says which session it serves. So it errs towards the inbox.
type Exposure struct {
	Encrypted     bool `json:"encrypted,omitempty"`
	OtherProjects bool `json:"other_projects,omitempty"`
}

func (m *Memory) exposureFiles() (encrypted, otherProjects string) {
	return filepath.Join(m.State.Worktree, "shown-encrypted"), filepath.Join(m.State.Worktree, "shown-other-projects")
}

// expose records that an agent is shown a note, if one is.
func (m *Memory) expose(n *vault.Note) {
	if !m.ForAgent || !n.Encrypted && !n.Foreign {
		return
	}
	until := m.Now()
	if m.injecting {
		until = until.Add(30 * time.Second) // the session's MCP server may start after its first hook
	}
	encrypted, otherProjects := m.exposureFiles()
	for file, applies := range map[string]bool{encrypted: n.Encrypted && !n.Locked, otherProjects: n.Foreign} {
		if !applies || m.noVault != nil || !exposedUntil(file).Before(until) {
			continue
		}
		// A little ahead, so that a page of notes is one write.
		stamp := until.Add(5 * time.Millisecond).Format(time.RFC3339Nano)
		if err := os.MkdirAll(m.State.Worktree, 0o700); err != nil || fsutil.WriteCache(file, []byte(stamp)) != nil {
			m.Log.Warn("cannot record that a private note was shown", "file", file)
		}
	}
}

func exposedUntil(file string) time.Time {
	data, _ := os.ReadFile(file)
	until, _ := time.Parse(time.RFC3339Nano, string(data))
	return until
}

// ExposureSince returns what agents in this work tree have been shown since a
// time. Where every note is encrypted, having read one is of no concern.
func (m *Memory) ExposureSince(start time.Time) Exposure {
	encrypted, otherProjects := m.exposureFiles()
	return Exposure{
		Encrypted:     !m.Config.Encrypt && exposedUntil(encrypted).After(start),
		OtherProjects: exposedUntil(otherProjects).After(start),
	}
}

// Any reports whether what the agent writes belongs in the inbox.
func (e Exposure) Any() bool {
	return e.Encrypted || e.OtherProjects
}

// With returns what either exposure has.
func (e Exposure) With(other Exposure) Exposure {
	return Exposure{Encrypted: e.Encrypted || other.Encrypted, OtherProjects: e.OtherProjects || other.OtherProjects}
}
