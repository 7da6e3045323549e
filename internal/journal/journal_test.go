package journal

import (
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"memvault/internal/event"
	"memvault/internal/fsutil"
)

// write appends the entries that words stand for: the first letter gives the
// kind, and the whole word is the text.
func write(t *testing.T, j Journal, words string) {
	t.Helper()
	kinds := map[byte]event.Kind{
		'S': event.SessionStart, 'p': event.Prompt, 't': event.ToolEnd, 'e': event.TurnEnd, 'E': event.SessionEnd, 'r': Recalled,
	}
	for word := range strings.FieldsSeq(words) {
		e := event.Event{Kind: kinds[word[0]], Time: time.Now(), Agent: "claude", Text: word, Cause: word[1:]}
		if err := j.Append(Entry{Event: e}); err != nil && !errors.Is(err, ErrDuplicate) {
			t.Fatal(err)
		}
	}
}

func read(t *testing.T, j Journal, from int64) (turns []string, end int64) {
	t.Helper()
	for turn, err := range j.Turns(from) {
		if err != nil {
			t.Fatal(err)
		}
		var words []string
		for _, entry := range turn.Entries {
			words = append(words, entry.Text)
		}
		turns, end = append(turns, strings.Join(words, " ")), turn.End
	}
	return turns, end
}

func newJournal(t *testing.T) Journal {
	return Store{Dir: t.TempDir()}.Journal("claude", "../a session")
}

func age(t *testing.T, j Journal, by time.Duration) {
	t.Helper()
	if err := os.Chtimes(j.file(eventsFile), time.Time{}, time.Now().Add(-by)); err != nil {
		t.Fatal(err)
	}
}

func TestOnlyTurnsThatAreOverAreRead(t *testing.T) {
	for words, want := range map[string][]string{
		"S r p t e p2 t2":   {"S r p t e"},
		"p t p2 t2 e":       {"p t", "p2 t2 e"},
		"p t E":             {"p t"},
		"p t Sresume":       {"p t"},
		"p t Scompact t2":   nil,
		"p Sresume t":       nil,
		"p e t e2 E":        {"p e", "t e2"},
		"pyes e pyes e":     {"pyes e", "pyes e"},
		"S S p r p t t e e": {"S p r t e"},
	} {
		j := newJournal(t)
		write(t, j, words)
		if got, _ := read(t, j, 0); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", words, got, want)
		}
	}
}

func TestASilentTurnIsOverAtLast(t *testing.T) {
	j := newJournal(t)
	write(t, j, "p t")
	age(t, j, abandonedAfter+time.Minute)
	if got, _ := read(t, j, 0); !slices.Equal(got, []string{"p t"}) {
		t.Errorf("got %q", got)
	}
}

func TestParallelDeliveriesCountOnce(t *testing.T) {
	j := newJournal(t)
	var group sync.WaitGroup
	errs := make([]error, 8)
	for i := range errs {
		group.Go(func() {
			tool := &event.Tool{ID: "call", Name: strings.Repeat("n", i), Action: event.Read}
			errs[i] = j.Append(Entry{Event: event.Event{Kind: event.ToolEnd, Time: time.Unix(int64(i)*60, 0), Tool: tool}})
		})
	}
	group.Wait()
	if errs = slices.DeleteFunc(errs, func(err error) bool { return errors.Is(err, ErrDuplicate) }); len(errs) != 1 || errs[0] != nil {
		t.Errorf("got %v", errs)
	}
}

func TestASlowStartCountsOnce(t *testing.T) {
	for cause, want := range map[string]error{"startup": ErrDuplicate, "compact": nil} {
		j := newJournal(t)
		start := event.Event{Kind: event.SessionStart, Cause: cause, Time: time.Now()}
		if err := j.Append(Entry{Event: start}); err != nil {
			t.Fatal(err)
		}
		start.Time = start.Time.Add(10 * time.Second)
		if got := j.Append(Entry{Event: start}); !errors.Is(got, want) {
			t.Errorf("%s: got %v, want %v", cause, got, want)
		}
	}
}

func TestATornEntryCostsOnlyItself(t *testing.T) {
	j := newJournal(t)
	write(t, j, "p")
	if err := fsutil.Append(j.file(eventsFile), []byte(`{"digest":"12`)); err != nil {
		t.Fatal(err)
	}
	write(t, j, "t e")
	if got, _ := read(t, j, 0); !slices.Equal(got, []string{"p t e"}) {
		t.Errorf("got %q", got)
	}
}

func TestSettleAndPruneSpareWhatIsNotDistilled(t *testing.T) {
	j := newJournal(t)
	var offset int64
	tidy := func() {
		t.Helper()
		age(t, j, 48*time.Hour)
		forget := func(Journal) error { offset = 0; return nil }
		needed := func(Journal) bool { return false }
		if err := errors.Join(j.Settle(offset), j.store.Prune(24*time.Hour, func(Journal) int64 { return offset }, forget, needed)); err != nil {
			t.Fatal(err)
		}
	}
	write(t, j, "p e")
	_, offset = read(t, j, 0)
	write(t, j, "p2 e E")
	if tidy(); !j.Exists() || len(j.store.Pending()) != 1 {
		t.Fatal("a turn that waits was dropped")
	}
	_, offset = read(t, j, offset)
	if tidy(); j.Exists() || j.IsPending() || offset != 0 {
		t.Fatal("an old journal was kept")
	}
}

func TestAStartAndItsPromptCountOnceWhenTheirHooksTakeTurns(t *testing.T) {
	start := event.Event{Kind: event.SessionStart, Cause: "startup", Time: time.Now()}
	prompt := event.Event{Kind: event.Prompt, Text: "Fix the total", Time: start.Time}
	for _, events := range [][]event.Event{{start, prompt, start, prompt}, {prompt, start, prompt, start}} {
		j := newJournal(t)
		for i, e := range events {
			if err := j.Append(Entry{Event: e}); errors.Is(err, ErrDuplicate) != (i >= 2) {
				t.Errorf("%s as event %d: got %v", e.Kind, i, err)
			}
		}
	}
}
