//go:build publicdata

package distill_test

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"memvault/internal/distill"
	"memvault/internal/event"
)

func TestRealSessionsTrackAtMostFourNotes(t *testing.T) {
	for name, turns := range realSessions(t) {
		drafts := replay(t, turns, distill.Options{})
		t.Log(name, render(drafts))
		if tracked := strings.Count(places(drafts), "tracked"); len(drafts) == 0 || tracked > 4 {
			t.Errorf("%s left %q", name, places(drafts))
		}
	}
}

func BenchmarkRealTurn(b *testing.B) {
	sessions := realSessions(b)
	count := 0
	for b.Loop() {
		for _, turns := range sessions {
			replay(b, turns, distill.Options{})
			count += len(turns)
		}
	}
	b.ReportMetric(b.Elapsed().Seconds()*1000/float64(count), "ms/turn")
}

// realSessions reads the transcripts under MEMVAULT_TEST_DATA, with the paths
// of their tools made relative, as capture makes them.
func realSessions(t testing.TB) map[string][]event.Turn {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(os.Getenv("MEMVAULT_TEST_DATA"), "transcripts", "*", "*.jsonl"))
	if err != nil || len(files) == 0 {
		t.Fatal("MEMVAULT_TEST_DATA holds no transcripts/AGENT/*.jsonl", err)
	}
	sessions := map[string][]event.Turn{}
	for _, path := range files {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		root := cmp.Or(event.Transcript{Path: path}.Dir(), "/nowhere")
		text := strings.NewReplacer(root+"/", "", root, ".").Replace(string(data))
		for turn, err := range event.ReadTranscript(strings.NewReader(text), "", 0) {
			if err != nil {
				t.Fatal(err)
			}
			sessions[filepath.Base(path)] = append(sessions[filepath.Base(path)], turn)
		}
	}
	return sessions
}
