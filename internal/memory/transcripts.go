package memory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"memvault/index"
	"memvault/internal/event"
	"memvault/internal/extract"
	"memvault/internal/fsutil"
	"memvault/internal/llm"
	"memvault/internal/repo"
	"memvault/internal/scrub"
)

// TranscriptOptions say how to import transcripts.
type TranscriptOptions struct {
	// Keep sorts the notes as live capture would. Otherwise all go to the inbox.
	Keep   bool
	DryRun bool
	// Model has the configured model write the notes, and not the rules.
	Model bool
}

// FindTranscripts lists the transcripts in a file or a folder, or with no
// source those of this repository's own sessions, oldest first.
func (m *Memory) FindTranscripts(source string) ([]event.Transcript, error) {
	var found []event.Transcript
	if source == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return nil, err
		}
		found = event.FindTranscripts(home, m.Root)
	} else {
		if !filepath.IsAbs(source) {
			source = filepath.Join(m.Dir, source)
		}
		source, err := fsutil.Resolve(source)
		if err != nil {
			return nil, err
		}
		err = filepath.WalkDir(source, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() && (path == source || strings.EqualFold(filepath.Ext(path), ".jsonl")) {
				found = append(found, event.Transcript{Path: path})
			}
			return err
		})
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("%s holds no transcript (*.jsonl)", source)
		}
	}
	times := map[string]int64{}
	for _, transcript := range found {
		if info, err := os.Stat(transcript.Path); err == nil {
			times[transcript.Path] = info.ModTime().Unix()
		}
	}
	slices.SortStableFunc(found, func(a, b event.Transcript) int { return cmp.Compare(times[a.Path], times[b.Path]) })
	return found, nil
}

// ImportTranscripts replays sessions, turn by turn, through the live distiller.
// It can be repeated, and then takes only the turns that are new. A file that
// cannot be read is skipped and counted, unless none can.
func (m *Memory) ImportTranscripts(ctx context.Context, transcripts []event.Transcript, opts TranscriptOptions) (ImportReport, error) {
	d := m.newDistiller()
	d.importing, d.report.DryRun = &opts, opts.DryRun
	if opts.Model && !opts.DryRun {
		var err error
		if d.model, err = llm.New(m.Config.Extract, llm.Origin{}); err != nil {
			return d.report, err
		}
	}
	if err := cmp.Or(m.Config.ReadOnly, m.Refresh(index.Stat)); err != nil {
		return d.report, err
	}
	var unreadable []error
	for i, transcript := range transcripts {
		m.progress("importing", i, len(transcripts))
		err := d.importTranscript(ctx, transcript)
		if errors.Is(err, event.ErrUnknownFormat) || errors.Is(err, fs.ErrPermission) && transcript.Dir() == "" {
			unreadable = append(unreadable, fmt.Errorf("%s: %w", transcript.Path, err))
			d.report.Skipped["not a readable transcript"]++
		} else if err != nil {
			return d.report, fmt.Errorf("%s: %w", transcript.Path, err)
		}
	}
	m.progress("importing", len(transcripts), len(transcripts))
	if d.report.Notes = d.written; len(unreadable) > 0 && len(unreadable) == len(transcripts) {
		return d.report, unreadable[0]
	}
	return d.report, nil
}

func (d *distiller) importTranscript(ctx context.Context, transcript event.Transcript) error {
	// One session at a time, so that live capture is not kept waiting.
	unlock, err := fsutil.Lock(d.m.distillLock(), backgroundWait)
	if err != nil {
		return err
	}
	defer unlock()
	s, err := d.replay(transcript, func(s *session, turn event.Turn) error { return d.take(ctx, s, turn, turn.End) })
	if err != nil || s == nil {
		return err
	}
	for _, c := range s.Notes {
		if !c.Due && c.last() != nil {
			d.report.Present++
		}
	}
	return d.file(s)
}

// EstimateImport returns how many calls importing with a model would make, and
// about the most tokens that they could use.
func (m *Memory) EstimateImport(transcripts []event.Transcript) (calls, tokens int) {
	d := m.newDistiller()
	d.importing = &TranscriptOptions{DryRun: true}
	for i, transcript := range transcripts {
		m.progress("estimating", i+1, len(transcripts))
		// The import itself reports a file that cannot be read.
		_, _ = d.replay(transcript, func(s *session, turn event.Turn) error {
			if s.Rules.Worthwhile(turn) {
				calls++
				tokens += extract.Question{Turn: turn, Earlier: s.drafts()}.Request().Cost()
			}
			return d.take(context.Background(), s, turn, turn.End)
		})
	}
	return calls, tokens
}

// replay hands take each turn that has not been imported yet, scrubbed. The
// session is nil for a transcript that has no turn to import.
func (d *distiller) replay(transcript event.Transcript, take func(*session, event.Turn) error) (*session, error) {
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
			if s, err = d.imported(transcript, turn.Events[0]); s == nil {
				return nil, err
			}
			if info.Size() == s.Cursor.Offset {
				break
			}
			scrubber = d.m.importScrubber(transcript.Dir(), s)
		}
		// Even a turn that was imported before tells which values are secret.
		var events []event.Event
		for _, e := range turn.Events {
			e.Time = cmp.Or(e.Time, info.ModTime()) // no record so far has a time that can be read
			if e, keep := scrubber.Scrub(e); keep {
				events = append(events, e)
			}
		}
		if turn.Events = events; turn.End > s.Cursor.Offset && len(events) > 0 {
			if err := take(s, turn); err != nil {
				return nil, err
			}
			s.Cursor.Offset = turn.End
		}
	}
	return s, nil
}

// imported returns the session that begins with first, or nil if it is not ours
// to import.
func (d *distiller) imported(transcript event.Transcript, first event.Event) (*session, error) {
	j := d.m.journals().Journal(first.Agent, cmp.Or(first.Session, transcript.Path))
	switch {
	case first.Subagent:
		d.report.Skipped["a subagent's transcript"]++
		return nil, nil
	case j.Exists():
		d.report.Skipped["captured live"]++
		return nil, nil
	}
	s, err := d.load(j)
	if err != nil {
		return nil, err
	}
	if path := scrub.Tilde(transcript.Path); s.Cursor.Path != path || s.Tree != "" && s.Tree != scrub.Tilde(d.m.Root) {
		s = newSession(j)
		s.Cursor.Path = path
	}
	s.Agent, s.ID, s.Tree = first.Agent, cmp.Or(first.Session, filepath.Base(transcript.Path)), scrub.Tilde(d.m.Root)
	return s, nil
}

// importScrubber returns the scrubber for a session that began in dir. Outside
// this repository, that folder counts as the top of the tree.
func (m *Memory) importScrubber(dir string, s *session) *scrub.Scrubber {
	scrubber := m.scrubber(m.Place, dir, s.redactor)
	if other, err := repo.Find(dir); err == nil && dir != "" && m.Repo != nil && other.CommonDir == m.Repo.CommonDir {
		scrubber.Tree = scrub.NewTree(other.Root, other, dir)
	} else if _, inside := scrubber.Tree.Rel("", dir); !inside && dir != "" {
		scrubber.Tree = scrub.NewTree(dir, nil, dir)
	}
	scrubber.Tree.Vault = m.PathOf("")
	return scrubber
}
