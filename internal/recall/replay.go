package recall

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"memvault/index"
	"memvault/internal/activity"
	"memvault/internal/config"
	"memvault/internal/event"
	"memvault/internal/memory"
	"memvault/internal/redact"
	"memvault/internal/scrub"
	"memvault/internal/textutil"
)

// ErrNoSession is Replay's answer to a transcript that is empty, or a subagent's.
var ErrNoSession = errors.New("it holds no session of its own")

// Replay returns what a past session would have been told, with only the notes
// that are older than it, as they read today. It records nothing.
func Replay(ctx context.Context, env *memory.Env, transcript event.Transcript) (activity.Session, error) {
	file, err := os.Open(transcript.Path)
	if err != nil {
		return activity.Session{}, err
	}
	defer func() { _ = file.Close() }()

	var replayed activity.Session
	err = env.For(memory.Audience{Masked: true, Unasked: true}).ReadWithDocuments(ctx, index.Stat, func(v *memory.View) error {
		var past *replay
		for turn, err := range event.ReadTranscript(file, transcript.Agent, 0) {
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
			for _, e := range turn.Events {
				if past == nil && !e.Subagent {
					past = startReplay(v, transcript, e)
				}
				if past != nil {
					past.hear(e)
				}
			}
		}
		if past == nil {
			return ErrNoSession
		}
		replayed = past.result()
		return nil
	})
	if err != nil {
		return replayed, fmt.Errorf("%s: %w", transcript.Path, err)
	}
	return replayed, nil
}

// A replay is a past session, as far as it has been read.
type replay struct {
	*recaller
	tree    scrub.Tree
	entries []activity.Entry
	// cues has what each injection answered.
	cues []string
}

func startReplay(v *memory.View, transcript event.Transcript, opening event.Event) *replay {
	env := v.Env()
	opening.Time = cmp.Or(opening.Time, transcript.Start())
	opening.Session = cmp.Or(opening.Session, filepath.Base(transcript.Path))
	// A note's date is in whole seconds, and one made of this session may have that of its start.
	for d := range v.Notes().All(index.Filter{Since: opening.Time.Truncate(time.Second)}) {
		d.Hide()
	}
	past := &replay{recaller: newRecaller(v, newSession()), tree: scrub.NewTree(env.Root, env.Repo, env.Dir)}
	past.settings.Mode = config.RecallAuto // the point is to see it before it is turned on
	past.isReplay = true
	// For a session from elsewhere, its own folder counts as the top of the tree.
	dir := cmp.Or(opening.Dir, transcript.Dir())
	if _, inside := past.tree.Rel("", dir); dir != "" && !inside {
		past.tree = scrub.NewTree(dir, nil, dir)
	}
	past.entries = []activity.Entry{entryOf(opening, Injection{})}
	opening.Kind, opening.Cause = event.SessionStart, ""
	past.hear(opening)
	return past
}

func (p *replay) hear(e event.Event) {
	if e.Subagent {
		return
	}
	if e.Kind == event.Compaction {
		e.Kind, e.Cause = event.SessionStart, "compact"
	}
	env := p.view.Env()
	c := p.enter(e, cueOf(e.Bounded(), env.Root, p.tree.Rel))
	if c.moment() == "" {
		return
	}
	p.now = cmp.Or(e.Time, p.now)
	p.branch = cmp.Or(e.Branch, p.branch)
	vector := meaningOf(env, c)
	defer vector.Close()
	injection := p.answer(c, vector.Similarity())
	if len(injection.Choices) == 0 {
		return
	}
	e.Session = p.entries[0].Session
	p.entries = append(p.entries, entryOf(e, injection))
	const read, shown = 4 << 10, 100
	masked := (&redact.Session{Personal: true}).Excerpt(strings.TrimSpace(c.text()), read)
	p.cues = append(p.cues, textutil.Clip(textutil.OneLine(masked), shown))
}

func (p *replay) result() activity.Session {
	s := activity.Summarize(p.view, p.entries)
	for i := range s.Injections {
		s.Injections[i].Cue = p.cues[i]
	}
	return s
}
