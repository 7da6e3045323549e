package distill

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"memvault/internal/event"
	"memvault/internal/textutil"
	"memvault/templates"
)

func chat(prompt, reply string, at time.Time) event.Turn {
	return event.Turn{Events: []event.Event{{Kind: event.Prompt, Text: prompt, Time: at}, {Kind: event.TurnEnd, Text: reply, Time: at}}}
}

func TestQuestionsShowEachStepOnceAndFitTheWindow(t *testing.T) {
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		var d Digest
		for turn := range random.IntN(60) {
			events := []event.Event{{Kind: event.Prompt, Text: fmt.Sprint("request ", turn)}}
			for range random.IntN(1 << random.IntN(7)) {
				events = append(events, event.Event{Kind: event.Message, Text: strings.Repeat("理由 a reason\n", random.IntN(600))})
			}
			d.Add(event.Turn{Events: events})
		}
		all := slices.Clone(d.Unasked)
		var shown []Step
		for len(d.Unasked) > 0 {
			next := d.Next()
			if tokens := tokensOf(next); len(next) == 0 || tokens > Window {
				t.Fatalf("seed %d: a question has %d steps and %d tokens", seed, len(next), tokens)
			}
			shown = append(shown, next...)
			d.MarkAsked(len(next))
		}
		if !slices.EqualFunc(all, shown, func(a, b Step) bool { return a.Text == b.Text && utf8.ValidString(a.Text) }) {
			t.Errorf("seed %d: %d steps were shown of %d", seed, len(shown), len(all))
		}
	}
}

func TestADigestThatNoModelReadsKeepsTheRequests(t *testing.T) {
	var d Digest
	const turns = 600
	for i := range turns {
		d.Add(chat(fmt.Sprint("request ", i), strings.Repeat("a long reply ", 400), time.Time{}))
	}
	d.Trim()
	if requests := textsOf(d.Unasked, Request); len(requests) != turns || tokensOf(d.Unasked) > maxUnasked {
		t.Errorf("%d requests are left in %d tokens", len(requests), tokensOf(d.Unasked))
	}
	if summary, _ := d.Summary(nil, templates.For("en")); textutil.Tokens(summary.Note.Body) > 4*maxSection {
		t.Errorf("the summary has %d bytes", len(summary.Note.Body))
	}
}

func TestALongSessionRipensWithoutACommit(t *testing.T) {
	var d Digest
	start := time.Date(2027, 1, 1, 9, 0, 0, 0, time.UTC)
	for _, after := range []time.Duration{0, Patience, Patience + time.Minute} {
		d.Add(chat("Go on", "Yes.", start.Add(after)))
		if d.Ripe() != (after > Patience) {
			t.Errorf("after %s: got %t", after, d.Ripe())
		}
	}
}

func TestALongRequestKeepsBothEnds(t *testing.T) {
	for _, middle := range []string{"The worker is slow. ", "The worker is slow.\n", "队列很慢，", "Очередь стоит. "} {
		var d Digest
		d.Add(chat("First: "+strings.Repeat(middle, 2000)+"never retry.\nThanks", "", time.Time{}))
		text := d.Unasked[0].Text
		hasEnds := strings.HasPrefix(text, "First: ") && strings.HasSuffix(text, middle+"never retry.\nThanks")
		if !hasEnds || !utf8.ValidString(text) || textutil.Tokens(text) > maxRequest+1 {
			t.Errorf("%q: got %d tokens, ending in %q", middle, textutil.Tokens(text), text[len(text)-60:])
		}
	}
}

func TestAShortOrderIsNews(t *testing.T) {
	for prompt, want := range map[string]bool{
		"Always use pnpm here, never npm.": true, "Use uv": true, "只用pnpm": true,
		"thanks!": false, " hello\n": false, "谢谢": false,
	} {
		var d Digest
		d.Add(chat(prompt, "Got it.", time.Time{}))
		if _, hasSummary := d.Summary(nil, templates.For("en")); d.HasNews() != want || hasSummary != want {
			t.Errorf("%q: news is %t, and a summary %t", prompt, d.HasNews(), hasSummary)
		}
	}
}
