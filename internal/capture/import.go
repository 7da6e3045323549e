package capture

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"memvault/index"
	"memvault/internal/event"
	"memvault/internal/llm"
	"memvault/internal/memory"
	"memvault/internal/textutil"
)

// ImportOptions say how to import transcripts.
type ImportOptions struct {
	// Keep sorts the notes as live capture would. Otherwise all go to the inbox.
	Keep   bool
	DryRun bool
	// Model has a model write notes. Otherwise each session gets its summary alone.
	Model bool
}

// ErrUnfinished comes with the report of an import that has left sessions for later.
var ErrUnfinished = errors.New("the same command goes on from there")

// Import takes past sessions as live capture would have. It can be repeated,
// and goes on where it stopped. A file that cannot be read is skipped and
// counted, unless none can.
func (c *Service) Import(ctx context.Context, transcripts []event.Transcript, opts ImportOptions) (memory.ImportReport, error) {
	const mostFailures = 3
	c.importing, c.report.DryRun = &opts, opts.DryRun
	if err := cmp.Or(c.store.Config.ReadOnly, c.store.Refresh(ctx, index.Stat)); err != nil {
		return c.report, err
	}
	var unreadable []error
	failures, unfinished := 0, 0
	for i, transcript := range transcripts {
		c.store.Progress("importing", i, len(transcripts))
		err := c.importTranscript(ctx, transcript)
		_, unanswered := errors.AsType[unansweredError](err)
		switch {
		case err == nil:
			failures = 0
		case errors.Is(err, llm.ErrLater):
			c.warn("some sessions have a summary alone: " + err.Error())
			unfinished++
		case unanswered:
			c.warn("the model did not answer: " + err.Error())
			failures++
			unfinished++
		case errors.Is(err, event.ErrUnknownFormat), errors.Is(err, fs.ErrPermission) && transcript.Dir() == "":
			unreadable = append(unreadable, fmt.Errorf("%s: %w", transcript.Path, err))
			c.report.Skipped["not a readable transcript"]++
		default:
			return c.counted(), fmt.Errorf("%s: %w", transcript.Path, err)
		}
		if failures == mostFailures || errors.Is(err, llm.ErrLimit) || ctx.Err() != nil {
			unfinished += len(transcripts) - i - 1
			break
		}
	}
	c.store.Progress("importing", len(transcripts), len(transcripts))
	if len(unreadable) > 0 && len(unreadable) == len(transcripts) {
		return c.report, unreadable[0]
	}
	if unfinished > 0 {
		return c.counted(), fmt.Errorf("stopped with %s to go; %w", textutil.Plural(unfinished, "session"), ErrUnfinished)
	}
	return c.counted(), nil
}

// counted returns the report with its notes counted.
func (c *Service) counted() memory.ImportReport {
	report := c.report
	report.Added = len(report.Notes)
	for _, n := range report.Notes {
		if n.InInbox() {
			report.Inbox++
		}
	}
	return report
}

// importTranscript takes the locks for one session, so that live capture is not kept waiting.
func (c *Service) importTranscript(ctx context.Context, transcript event.Transcript) error {
	var sessions []*session
	written := len(c.report.Notes)
	err := c.locked(longWait, func() (err error) {
		sessions, err = c.replay(ctx, transcript)
		for _, s := range sessions {
			err = cmp.Or(err, c.reconcile(ctx, s))
		}
		return err
	})
	for _, s := range sessions {
		if err == nil && c.importing.Model && !c.importing.DryRun {
			err = c.asking(longWait, func() error { return c.ask(ctx, s.journal, Now) })
		}
		if len(c.report.Notes) == written {
			c.countEarlierNotes(s)
		}
	}
	return err
}

func (c *Service) countEarlierNotes(s *session) {
	for _, d := range s.Notes {
		switch last := d.last(); {
		case last == nil:
		case c.tree(last.Tree).Root == c.store.Root:
			c.report.Present++
		default:
			c.report.Skipped["written in another worktree"]++
		}
	}
}

// An Estimate is what asking a model about some sessions would cost.
type Estimate struct {
	// Model names the models.
	Model string
	Calls int
	// Tokens is about the most that the calls could use.
	Tokens int
}

// EstimateImport returns what importing with a model would cost. It fails if no
// session's model can be asked.
func (c *Service) EstimateImport(ctx context.Context, transcripts []event.Transcript) (Estimate, error) {
	c.importing = &ImportOptions{DryRun: true, Model: true}
	var estimate Estimate
	var models []string
	var unavailable error
	for i, transcript := range transcripts {
		c.store.Progress("estimating", i+1, len(transcripts))
		sessions, _ := c.replay(ctx, transcript) // the import itself reports a file that cannot be read
		for _, s := range sessions {
			if !s.Digest.HasNews() {
				continue
			}
			model, err := c.modelOf(s)
			if err != nil {
				unavailable = err
				continue
			}
			models = append(models, model.Name())
			for ; s.Digest.HasNews(); s.Digest.MarkAsked(len(s.Digest.Next())) {
				question, _ := c.question(ctx, s)
				estimate.Calls++
				estimate.Tokens += question.Request().Cost() + model.Overhead()
			}
		}
	}
	if len(models) == 0 {
		return estimate, unavailable
	}
	estimate.Model = strings.Join(textutil.Unique(models), ", ")
	return estimate, nil
}
