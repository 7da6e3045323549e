package capture

import (
	"cmp"
	"context"
	"errors"
	"os"
	"reflect"
	"slices"
	"time"

	"memvault/internal/activity"
	"memvault/internal/distill"
	"memvault/internal/event"
	"memvault/internal/extract"
	"memvault/internal/fsutil"
	"memvault/internal/journal"
	"memvault/internal/llm"
	"memvault/internal/state"
	"memvault/internal/textutil"
)

// An Urgency says which sessions a model is asked about.
type Urgency int

// The urgencies.
const (
	// WhenDue asks about those whose moment has come.
	WhenDue Urgency = iota
	// Now asks about all that have something new, for a person who is waiting.
	Now
)

// giveUpAfter is the silence after which a session stops waiting for a model.
const giveUpAfter = 30 * 24 * time.Hour

// Ask has a model write the notes of the sessions that wait for one. A session
// whose model cannot answer goes on waiting, and that is no error.
func (c *Service) Ask(ctx context.Context, urgency Urgency) error {
	if len(c.journals.Waiting()) == 0 {
		return nil
	}
	return c.asking(longWait, func() error { return c.askAbout(ctx, c.journals.Waiting(), urgency) })
}

// asking runs work while no other process asks a model, so that each question
// is shown the notes of the one before.
func (c *Service) asking(wait time.Duration, work func() error) error {
	unlock, err := c.store.State.Lock(state.AskLock, wait)
	if err != nil {
		return err
	}
	defer unlock()
	return work()
}

func (c *Service) askAbout(ctx context.Context, journals []journal.Journal, urgency Urgency) error {
	var errs []error
	for _, j := range journals {
		err := c.ask(ctx, j, urgency)
		if unanswered, ok := errors.AsType[unansweredError](err); ok {
			c.warn("a session gets its notes later: " + unanswered.Error())
			err = j.Postpone(unanswered.Error())
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

func (c *Service) warn(message string) {
	c.report.Warnings = textutil.Unique(append(c.report.Warnings, message))
}

// Warnings returns why sessions were left waiting.
func (c *Service) Warnings() []string {
	return c.report.Warnings
}

// An unansweredError is a model's failure, as against one of ours.
type unansweredError struct{ error }

func (e unansweredError) Unwrap() error { return e.error }

// A call is a question, and the model that it is for.
type call struct {
	extract.Question
	model *llm.Client
	epoch int
}

// ask puts a session's questions, one after the other. Hooks and removals go on
// meanwhile, so the session is loaded again for each answer.
func (c *Service) ask(ctx context.Context, j journal.Journal, urgency Urgency) error {
	for {
		var next *call
		err := c.update(ctx, j, func(s *session) (err error) {
			next, err = c.prepare(ctx, s, urgency)
			return err
		})
		if err != nil || next == nil {
			return err
		}
		result, failure := next.Ask(ctx, next.model)
		err = c.update(ctx, j, func(s *session) error {
			if spent := next.model.Spent(); spent.Calls > 0 {
				c.record(s, activity.Entry{Writer: activity.WriterCost(spent)})
			}
			if failure == nil {
				c.accept(ctx, s, next, result)
			} else if errors.Is(failure, llm.ErrLater) || errors.Is(failure, llm.ErrLimit) {
				s.Failures, s.RetryAt = s.Failures-1, time.Time{} // no call was made
			}
			return nil
		})
		if err == nil && failure != nil {
			err = unansweredError{failure}
		}
		if err != nil {
			return err
		}
	}
}

// update changes a session, and brings the vault in step with it.
func (c *Service) update(ctx context.Context, j journal.Journal, change func(*session) error) error {
	return c.locked(longWait, func() error {
		s, err := c.load(j)
		if err != nil {
			return err
		}
		before := s.fingerprint()
		// Its state was lost after its last turn, and no later one may come to make Distill read it again.
		if s.Offset == 0 && j.Exists() {
			if err := c.readTurns(s); err != nil {
				return err
			}
		}
		err = change(s)
		if s.isDirty() || s.fingerprint() != before {
			err = cmp.Or(c.reconcile(ctx, s), err)
		}
		return err
	})
}

// prepare returns the session's next call, or nil if none is to be made now.
func (c *Service) prepare(ctx context.Context, s *session, urgency Urgency) (*call, error) {
	s.Due = s.Due || urgency == Now || c.isOver(s)
	backingOff := urgency != Now && c.store.Now().Before(s.RetryAt)
	if backingOff || !s.Due && !s.Digest.Ripe() {
		return nil, nil
	}
	c.dropRewound(s)
	model, err := c.modelOf(s)
	expired := s.journal.Exists() && s.journal.Silence() > giveUpAfter
	if !s.Digest.HasNews() || errors.Is(err, llm.ErrOff) || expired {
		s.Due = false
		return nil, s.journal.SetWaiting(s.isDirty() && !expired)
	}
	if err != nil {
		return nil, unansweredError{err}
	}
	question, err := c.question(ctx, s)
	if err != nil {
		return nil, err
	}
	question.Attended = urgency == Now
	// Counted before the call, so that one which is killed counts too.
	s.Failures++
	s.RetryAt = c.store.Now().Add(backoff(s.Failures))
	return &call{Question: question, model: model, epoch: s.Epoch}, nil
}

// modelOf returns the model that writes a session's notes.
func (c *Service) modelOf(s *session) (*llm.Client, error) {
	origin := s.Origin
	origin.Agent = cmp.Or(origin.Agent, s.Agent)
	origin.Transcript = fsutil.ExpandHome(cmp.Or(origin.Transcript, s.Cursor.Path))
	origin.Dir = fsutil.ExpandHome(origin.Dir)
	if !fsutil.Exists(origin.Dir) {
		origin.Dir = c.tree(s.Tree).Root
	}
	return llm.New(c.store.Config.Extract, origin)
}

// isOver reports whether the session, or the work in it, has come to an end:
// the person may have committed its edits in a terminal of their own.
func (c *Service) isOver(s *session) bool {
	if s.journal.Ended() || s.journal.Silence() > distill.Patience {
		return true
	}
	edited, repo := s.Digest.LastEdit(), c.tree(s.Tree).Repo
	return !edited.IsZero() && repo != nil && !repo.Reflog().LastCommitted().Before(edited)
}

// backoff returns how long a session waits after so many failed calls in a row.
func backoff(failures int) time.Duration {
	const free, first, longest = 2, 10 * time.Minute, 24 * time.Hour
	if failures <= free {
		return 0
	}
	return min(first<<min(failures-free-1, 8), longest)
}

// dropRewound takes the turns that the user has undone out of the digest.
func (c *Service) dropRewound(s *session) {
	file, err := os.Open(fsutil.ExpandHome(s.Cursor.Path))
	if err != nil {
		return // there may be no transcript, or no longer
	}
	defer func() { _ = file.Close() }()
	offsets, err := event.Rewound(file, s.Agent)
	if err == nil && s.Digest.Rewind(offsets) {
		s.summarize(c.tree(s.Tree))
	}
}

// accept takes in an answer, unless what it is about was erased meanwhile.
func (c *Service) accept(ctx context.Context, s *session, answered *call, result extract.Result) {
	steps := answered.Digest.Next()
	s.Failures, s.RetryAt = 0, time.Time{}
	if s.Epoch != answered.epoch || !reflect.DeepEqual(steps, s.Digest.Unasked[:min(len(steps), len(s.Digest.Unasked))]) {
		return
	}
	tree := c.tree(s.Tree)
	source := s.Agent + "/" + answered.model.Name()
	inboxOnly := c.importing != nil && !c.importing.Keep
	s.Relearnt = textutil.Unique(slices.Concat(s.Relearnt, result.Relearnt))
	for _, draft := range result.Drafts {
		switch original := repeated(answered.Standing, draft); {
		case original == nil || s.note(draft.Key) != nil:
		case original.InInbox() && !original.IsSensitive() && tree.tracks(draft, s.Exposure) && !inboxOnly:
			draft.Note.Supersedes = append(draft.Note.Supersedes, original.ID) // a guess that is now confirmed
		default:
			s.Relearnt = textutil.Unique(append(s.Relearnt, original.ID))
			continue
		}
		if !draft.Withdrawn {
			draft.Note.Source = source
			draft.Local = draft.Local || inboxOnly
			tree.anchor(ctx, &draft.Note, s.Digest.ChangesTo(draft.Note.Files))
			draft.Note.Forbid = slices.DeleteFunc(draft.Note.Forbid, s.wouldMask) // and so could not be checked
			tree.vetPatterns(ctx, &draft.Note, s.Digest.ChangesTo(s.Digest.Edited()))
		}
		s.put(draft)
	}
	if result.Summary != nil {
		s.Summary = result.Summary
		s.Summary.Note.Source = source
		s.Summary.Local = s.Summary.Local || inboxOnly
	} else if draft, ok := s.Digest.Summary(s.Summary, tree.Labels()); ok {
		s.Summary = &draft // or the steps could no longer be found
	}
	s.Asked++
	s.Digest.MarkAsked(len(steps))
	s.Due = s.Due && len(s.Digest.Unasked) > 0
	s.summarize(tree)
}
