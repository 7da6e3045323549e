package capture

import (
	"cmp"
	"os"
	"path/filepath"

	"memvault/internal/event"
	"memvault/internal/repo"
	"memvault/internal/scrub"
)

// replay adds to a session the turns of its transcript that it does not have
// yet. It returns nil for one that is not ours to import.
func (c *Service) replay(transcript event.Transcript) (*session, error) {
	file, err := os.Open(transcript.Path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	var s *session
	var scrubber *scrub.Scrubber
	for turn, err := range event.ReadTranscript(file, transcript.Agent, 0) {
		if err != nil {
			return nil, err
		}
		if s == nil {
			s, err = c.sessionOf(transcript, turn.Events[0])
			if s == nil || s.journal.Exists() || info.Size() == s.Cursor.Offset {
				return s, err
			}
			scrubber = c.importScrubber(transcript.Dir(), s)
		}
		// Even a turn that was imported before tells which values are secret.
		var events []event.Event
		for _, e := range turn.Events {
			e.Time = cmp.Or(e.Time, info.ModTime()) // no record so far has a time that can be read
			if e, keep := scrubber.Scrub(e); keep {
				events = append(events, e)
			}
		}
		if turn.End > s.Cursor.Offset {
			s.take(event.Turn{Events: events})
			s.Cursor.Offset = turn.End
		}
	}
	if s != nil {
		s.Digest.Redact(s.redactor.Text)
		c.dropRewound(s)
		s.summarize(c.tree(s.Tree))
	}
	return s, nil
}

// sessionOf returns the session that begins with first, or nil if it is not ours to import.
func (c *Service) sessionOf(transcript event.Transcript, first event.Event) (*session, error) {
	if first.Subagent {
		c.report.Skipped["a subagent's transcript"]++
		return nil, nil
	}
	j := c.journals.Journal(first.Agent, cmp.Or(first.Session, transcript.Path))
	s, err := c.load(j)
	if err != nil {
		return nil, err
	}
	if j.Exists() {
		// Hooks have made its digest, which no model may have read.
		if c.importing.Model && s.Digest.HasNews() && !j.IsWaiting() {
			return s, nil
		}
		c.report.Skipped["captured live"]++
		return nil, nil
	}
	path, here := scrub.Tilde(transcript.Path), scrub.Tilde(c.store.Root)
	// A copy of a transcript has the same offsets, but another file of the session does not.
	isOtherFile := s.Cursor.Path != path && !s.Started.Equal(first.Time)
	if isOtherFile && !s.Erased || s.Tree != "" && s.Tree != here {
		s = newSession(j)
		s.migrate()
	}
	// Its digest has expired, or it never had one.
	if c.importing.Model && s.Asked == 0 && s.Digest.Turns == 0 && !s.Erased {
		s.Cursor.Offset, s.Summary = 0, nil
	}
	s.Cursor.Path, s.Started = path, first.Time
	s.Agent, s.ID, s.Tree = first.Agent, cmp.Or(first.Session, filepath.Base(transcript.Path)), here
	return s, nil
}

// importScrubber returns the scrubber for a session that began in dir. Outside
// this repository, that folder counts as the top of the tree.
func (c *Service) importScrubber(dir string, s *session) *scrub.Scrubber {
	scrubber := c.scrubber(c.store.Workspace, dir, s.redactor)
	other, err := repo.Find(dir)
	isWorktree := err == nil && c.store.Repo != nil && other.CommonDir == c.store.Repo.CommonDir
	_, inside := scrubber.Tree.Rel("", dir)
	switch {
	case dir == "":
	case isWorktree:
		scrubber.Tree = scrub.NewTree(other.Root, other, dir)
	case !inside:
		scrubber.Tree = scrub.NewTree(dir, nil, dir)
	}
	scrubber.Tree.Vault = c.store.PathOf("")
	return scrubber
}
