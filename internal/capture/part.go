package capture

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"memvault/index"
	"memvault/internal/distill"
	"memvault/internal/event"
	"memvault/internal/fsutil"
	"memvault/internal/memory"
	"memvault/internal/scrub"
)

const capturedLive = "captured live"

// A part is the turns of a transcript that are imported as one session. Those
// from before hooks joined, or in a further file of the session, are kept apart
// under an id of their own, so that what is known of the rest stays as it is.
type part struct {
	*session
	// suffix ends the id of a part that is kept apart.
	suffix string
	// hooked is when hooks joined the session, or zero.
	hooked time.Time
}

// holds reports whether a turn is the part's.
func (p part) holds(turn event.Turn) bool {
	isApart := p.suffix != ""
	return p.hooked.IsZero() || beganBefore(turn, p.hooked) == isApart
}

// partsOf returns those that are ours to import, and counts the others.
func (c *Service) partsOf(ctx context.Context, transcript event.Transcript, file io.ReadSeeker) ([]part, error) {
	opening, err := firstTurn(file, transcript.Agent)
	if err != nil || len(opening.Events) == 0 {
		return nil, err
	}
	first := opening.Events[0]
	if first.Subagent {
		c.report.Skipped["a subagent's transcript"]++
		return nil, nil
	}
	parts, err := c.split(transcript, opening)
	if err != nil {
		return nil, err
	}
	var ours []part
	for _, p := range parts {
		if !p.journal.Exists() {
			c.attach(p, transcript, first)
			if err := c.rescue(ctx, p.session); err != nil {
				return nil, err
			}
		}
		reason, err := c.whyLeftOut(ctx, p.session)
		switch {
		case err != nil:
			return nil, err
		case reason != "":
			c.report.Skipped[reason]++
		default:
			ours = append(ours, p)
		}
	}
	return ours, nil
}

// split loads the parts of the transcript that begins with opening, oldest first.
func (c *Service) split(transcript event.Transcript, opening event.Turn) ([]part, error) {
	first := opening.Events[0]
	id := cmp.Or(first.Session, transcript.Path)
	main, err := c.load(c.journals.Journal(first.Agent, id))
	if err != nil {
		return nil, err
	}
	hooked := main.hookedAt()
	// A transcript that was moved or copied has the same offsets, but another file of the session does not.
	isSameFile := main.Cursor.Path == "" || filepath.Base(main.Cursor.Path) == filepath.Base(transcript.Path) || main.Started.Equal(first.Time)

	var parts []part
	switch {
	case isSameFile || main.journal.Exists():
		parts = append(parts, part{session: main, hooked: hooked})
	case !hooked.IsZero():
		c.report.Skipped[capturedLive]++
	case main.Erased:
		c.report.Removed++
	}
	isUnseenFile := len(parts) == 0 && hooked.IsZero() && !main.Erased
	if !isUnseenFile && !beganBefore(opening, hooked) {
		return parts, nil
	}
	suffix := "/" + first.Time.UTC().Format(time.RFC3339Nano)
	apart, err := c.load(c.journals.Journal(first.Agent, id+suffix))
	return slices.Insert(parts, 0, part{session: apart, suffix: suffix, hooked: hooked}), err
}

func firstTurn(file io.ReadSeeker, agent string) (event.Turn, error) {
	for turn, err := range event.SkimTranscript(file, agent, 0) {
		return turn, err
	}
	return event.Turn{}, nil
}

// hookedAt returns when hooks joined the session, or zero if that is not known.
func (s *session) hookedAt() time.Time {
	if s.Joined.IsZero() && s.Epoch == 0 {
		return s.journal.Began() // its first turn is not over
	}
	return s.Joined
}

// beganBefore reports whether the agent had begun its answer by a time. A prompt
// alone does not tell, as it may be stamped before its hook runs.
func beganBefore(turn event.Turn, moment time.Time) bool {
	began := turn.Events[0].Time
	// A call without a result is stamped with the time of the next turn.
	if len(turn.Events) > 1 && turn.Events[1].Kind != event.ToolStart {
		began = turn.Events[1].Time
	}
	return !began.IsZero() && began.Before(moment)
}

// attach has a part go on from the transcript that begins with first, in its worktree
// or else this one. What was asked or removed holds for the whole clone, wherever it now is.
func (c *Service) attach(p part, transcript event.Transcript, first event.Event) {
	// Its digest has expired, or it never had one.
	if c.importing.Model && p.Asked == 0 && p.Digest.Turns == 0 && !p.Erased {
		p.Cursor.Offset, p.Summary = 0, nil
	}
	p.Cursor.Path, p.Started = scrub.Tilde(transcript.Path), first.Time
	p.Agent = first.Agent
	if !fsutil.Exists(fsutil.ExpandHome(p.Tree)) {
		p.Tree = scrub.Tilde(c.store.Root)
	}
	p.ID = cmp.Or(first.Session, filepath.Base(transcript.Path)) + p.suffix
}

// rescue has the notes that went with a removed worktree written again, which takes no model.
func (c *Service) rescue(ctx context.Context, s *session) error {
	stranded := slices.DeleteFunc(slices.Clone(s.Notes), func(d *draftState) bool {
		return d.last() == nil || fsutil.Exists(fsutil.ExpandHome(d.Tree))
	})
	if len(stranded) == 0 {
		return nil
	}
	return c.store.Read(ctx, index.Stat, func(v *memory.View) error {
		for _, d := range stranded {
			if v.ByID(d.last().ID) == nil {
				d.Tree, d.Files, d.Dirty = s.Tree, nil, true
			}
		}
		return nil
	})
}

// whyLeftOut returns "" for a session that is to be imported.
func (c *Service) whyLeftOut(ctx context.Context, s *session) (reason string, err error) {
	if s.journal.Exists() {
		// Hooks have made its digest, which no model may have read.
		if c.importing.Model && s.Digest.HasNews() && !s.journal.IsWaiting() {
			return "", nil
		}
		return capturedLive, nil
	}
	if !c.importing.Model || s.Asked > 0 {
		return "", nil
	}
	// A model words its notes anew each time, so their ids would not tell a repeat.
	err = c.store.Read(ctx, index.Stat, func(v *memory.View) error {
		if slices.ContainsFunc(v.Notes().Having(index.FieldSession, s.noteID(distill.SummaryKey, 0)), isByWriter) {
			reason = "a session whose notes are here"
		}
		return nil
	})
	return reason, err
}

// isByWriter tells by the source, which is then AGENT/MODEL.
func isByWriter(d index.Doc) bool {
	n := d.Note()
	if n == nil {
		return false
	}
	_, writer, _ := strings.Cut(n.Source, "/")
	return !slices.Contains([]string{"", "rules", "agent"}, writer)
}
