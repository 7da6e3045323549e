package journal

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"slices"
	"time"

	"memvault/internal/event"
	"memvault/internal/fsutil"
)

// abandonedAfter is the silence after which a turn is over although no agent
// has said so and its process is not known to have ended.
const abandonedAfter = 6 * time.Hour

// maxEntry is more than a hook writes in one entry, so a longer line is damage.
const maxEntry = 2 << 20

// A Turn is the entries of one turn that is over, and those that led up to it.
type Turn struct {
	Entries []Entry
	// Interrupted says that the agent never reported the turn's end.
	Interrupted bool
	// End is the offset in the journal at which the next turn starts.
	End int64
}

// IsSynthetic reports whether a program began the turn, and not the user.
func (t Turn) IsSynthetic() bool {
	at := slices.IndexFunc(t.Entries, isPrompt)
	if at < 0 {
		return false
	}
	prompt, end := t.Entries[at], t.Entries[len(t.Entries)-1]
	answersAnother := end.Request != "" && prompt.Request != "" && end.Request != prompt.Request
	return prompt.Synthetic || end.Synthetic || answersAnother
}

// Began returns the time of the first entry, or zero if there is none.
func (j Journal) Began() time.Time {
	for line := range j.entries(0) {
		return line.Time
	}
	return time.Time{}
}

// Turns yields the turns that are over, from the offset from.
func (j Journal) Turns(from int64) iter.Seq2[Turn, error] {
	return func(yield func(Turn, error) bool) {
		turn, begun := Turn{End: from}, false
		for line, err := range j.entries(from) {
			if err != nil {
				yield(Turn{}, err)
				return
			}
			if begun && endsEarlierTurn(line.Entry, turn.Entries[len(turn.Entries)-1]) {
				turn.Interrupted = hasPrompt(turn.Entries)
				if !yield(turn, nil) {
					return
				}
				turn, begun = Turn{}, false
			}
			turn.Entries, turn.End = append(turn.Entries, line.Entry), line.end
			begun = begun || line.isWork()
			if line.endsTurn() {
				if !yield(turn, nil) {
					return
				}
				turn, begun = Turn{}, false
			}
		}
		if begun && j.abandoned(turn.Entries) {
			turn.Interrupted = hasPrompt(turn.Entries)
			yield(turn, nil)
		}
	}
}

func isPrompt(e Entry) bool { return e.Kind == event.Prompt && !e.Subagent }

func hasPrompt(entries []Entry) bool { return slices.ContainsFunc(entries, isPrompt) }

// endsEarlierTurn reports whether e cannot happen in the middle of a turn.
func endsEarlierTurn(e, previous Entry) bool {
	// Copilot reports a start after the prompt that caused it.
	restart := e.Kind == event.SessionStart && e.Cause != "compact" && !isPrompt(previous) && previous.Kind != Recalled
	return !e.Subagent && (e.Kind == event.Prompt || e.Kind == event.SessionEnd || restart)
}

// abandoned reports whether the session can no longer be in the turn.
func (j Journal) abandoned(entries []Entry) bool {
	return j.Silence() > abandonedAfter || callerGone(entries)
}

// callerGone reports whether the agent that reported the entries has exited.
func callerGone(entries []Entry) bool {
	// A caller that was seen only once may be a launcher that lives for one hook.
	entries = slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool { return e.Kind == Recalled })
	last := entries[len(entries)-1]
	lasting := slices.ContainsFunc(entries[:len(entries)-1], func(e Entry) bool {
		return e.Caller == last.Caller
	})
	return lasting && last.Caller.Gone()
}

// Settle takes the journal off the pending list if no work follows offset.
func (j Journal) Settle(offset int64) error {
	unlock, err := fsutil.Lock(j.file(lockFile), time.Second)
	if err != nil {
		return err
	}
	defer unlock()
	if work, err := j.hasWork(offset); work || err != nil {
		return err
	}
	return removeFiles(j.pendingFile())
}

func (j Journal) hasWork(from int64) (bool, error) {
	for line, err := range j.entries(from) {
		if err != nil || line.isWork() {
			return err == nil, err
		}
	}
	return false, nil
}

type line struct {
	Entry
	start, end int64
}

// entries yields the entries after the offset from, skipping damaged lines.
func (j Journal) entries(from int64) iter.Seq2[line, error] {
	return func(yield func(line, error) bool) {
		file, err := os.Open(j.file(eventsFile))
		if err != nil {
			if !errors.Is(err, fs.ErrNotExist) {
				yield(line{}, err)
			}
			return
		}
		defer func() { _ = file.Close() }()
		info, err := file.Stat()
		if err != nil {
			yield(line{}, err)
			return
		}
		if info.Size() < from {
			from = 0 // the offset is that of a file since pruned
		}
		unread := info.Size() - from
		in := bufio.NewReaderSize(io.NewSectionReader(file, from, unread), int(min(unread+1, maxEntry)))
		for {
			data, err := in.ReadSlice('\n')
			if errors.Is(err, bufio.ErrBufferFull) {
				from += int64(len(data))
				continue
			}
			if err != nil {
				// A last line with no end may still be being written.
				if !errors.Is(err, io.EOF) {
					yield(line{}, err)
				}
				return
			}
			next := line{start: from, end: from + int64(len(data))}
			from = next.end
			if json.Unmarshal(data, &next.Entry) == nil && next.Kind != "" && !yield(next, nil) {
				return
			}
		}
	}
}

func removeFiles(paths ...string) error {
	var errs []error
	for _, path := range paths {
		errs = append(errs, fsutil.RemoveAll(path))
	}
	return errors.Join(errs...)
}
