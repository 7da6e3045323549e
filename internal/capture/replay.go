package capture

import (
	"cmp"
	"context"
	"os"

	"memvault/internal/event"
	"memvault/internal/repo"
	"memvault/internal/scrub"
)

// replay returns the parts of a transcript's session that are ours to import,
// each with the turns that it did not have yet.
func (c *Service) replay(ctx context.Context, transcript event.Transcript) ([]*session, error) {
	file, err := os.Open(transcript.Path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	parts, err := c.partsOf(ctx, transcript, file)
	if err != nil {
		return nil, err
	}
	var sessions []*session
	for _, p := range parts {
		if err := c.replayPart(p, transcript, file); err != nil {
			return nil, err
		}
		sessions = append(sessions, p.session)
	}
	return sessions, nil
}

func (c *Service) replayPart(p part, transcript event.Transcript, file *os.File) error {
	info, err := file.Stat()
	if err != nil || p.journal.Exists() || info.Size() == p.Cursor.Offset {
		return err
	}
	scrubber := c.importScrubber(transcript.Dir(), p.session)
	for turn, err := range event.ReadTranscript(file, transcript.Agent, 0) {
		if err != nil {
			return err
		}
		// Even a turn that is not taken in tells which values are secret.
		var events []event.Event
		for _, e := range turn.Events {
			e.Time = cmp.Or(e.Time, info.ModTime()) // no record so far has a time that can be read
			if e, keep := scrubber.Scrub(e); keep {
				events = append(events, e)
			}
		}
		if p.holds(turn) && turn.End > p.Cursor.Offset {
			p.take(event.Turn{Events: events})
			p.Cursor.Offset = turn.End
		}
	}
	p.Digest.Redact(p.redactor.Text)
	c.dropRewound(p.session)
	p.summarize(c.tree(p.Tree))
	return nil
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
