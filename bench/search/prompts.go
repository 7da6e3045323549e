package main

import (
	"context"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"memvault/bench/internal/must"
	"memvault/internal/event"
	"memvault/internal/memory"
	"memvault/internal/recall"
	"memvault/vault"
)

// Paths from the top of the repository, where the command is run.
const (
	exampleVault = ".memory-example"
	labelled     = "bench/search/testdata/"
)

// A prompt is labelled with the notes of a vault that bear on it, by id or name.
type prompt struct {
	vault, text string
	bears       []string
	public      bool
}

func (e *evaluation) prompts() {
	prompts := e.readPrompts()
	small := map[string][]*vault.Note{"shop": shopNotes(), "tool": toolNotes()}
	reports := readLines[document](filepath.Join(e.data, "retrieval", "bugs-eclipse-firefox", "corpus.jsonl"))
	fmt.Println("| Notes | Model | Got their note | Got nothing | Of them, real prompts |\n|--:|---|--:|--:|--:|")
	for _, model := range slices.Compact([]string{"none", e.model}) {
		e.useModel(model)
		for _, size := range []int{20, 1000} {
			vaults := map[string]*memory.Store{}
			for name, notes := range small {
				notes = slices.Clone(notes)
				for i := 0; len(notes) < size; i += 3 {
					notes = append(notes, reports[i].note())
				}
				vaults[name] = e.open(fmt.Sprint("prompts/", name, size), notes)
				vaults[name].Config.Recall.MaxAgeDays = 0 // so that every note competes
			}
			var bearing, others, realBearing, realOthers share
			for _, p := range prompts {
				right := e.answers(vaults[p.vault], p, small[p.vault])
				all, public := &others, &realOthers
				if len(p.bears) > 0 {
					all, public = &bearing, &realBearing
				}
				if all.add(right); p.public {
					public.add(right)
				}
			}
			fmt.Printf("| %d | %s | %s | %s | %d/%d and %d/%d |\n", size, model, bearing, others,
				realBearing.right, realBearing.all, realOthers.right, realOthers.all)
		}
	}
}

// answers reports whether a prompt gets a note that bears on it, or nothing if none does.
func (e *evaluation) answers(m *memory.Store, p prompt, notes []*vault.Note) bool {
	request := recall.Request{Event: event.Event{Kind: event.Prompt, Text: p.text}, Explain: true}
	injection := must.Get(recall.At(context.Background(), m.Env, request))
	right := len(p.bears) == 0 && injection.Text == "" || slices.ContainsFunc(notes, func(n *vault.Note) bool {
		return slices.Contains(injection.IDs, n.ID) && (slices.Contains(p.bears, n.ID) || slices.Contains(p.bears, n.Name))
	})
	if !right && e.verbose {
		log.Printf("%.80q wants %v: %.300s", p.text, p.bears, strings.Join(injection.Reasons, "; "))
	}
	return right
}

type share struct{ right, all int }

func (s *share) add(right bool) {
	if s.all++; right {
		s.right++
	}
}

func (s share) String() string {
	return fmt.Sprintf("%d/%d, %.1f%%", s.right, s.all, 100*float64(s.right)/float64(s.all))
}

func (e *evaluation) readPrompts() []prompt {
	var prompts []prompt
	lines := string(must.Get(os.ReadFile(labelled + "real.tsv")))
	for _, part := range []string{"tune", "report"} {
		if e.part == part || e.part == "all" {
			lines += string(must.Get(os.ReadFile(labelled + part + ".tsv")))
		}
	}
	for line := range strings.Lines(lines) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		if len(fields) != 3 {
			continue
		}
		p := prompt{vault: fields[0], text: fields[2]}
		if fields[1] != "-" {
			p.bears = strings.Split(fields[1], ",")
		}
		if reference, public := strings.CutPrefix(p.text, "@"); public {
			p.text, p.public = e.publicPrompt(reference), true
		}
		prompts = append(prompts, p)
	}
	return prompts
}

// publicPrompt returns the text of AGENT/FILE#TIME.
func (e *evaluation) publicPrompt(reference string) string {
	name, stamp, _ := strings.Cut(reference, "#")
	file := must.Get(os.Open(filepath.Join(e.data, "transcripts", name)))
	defer func() { _ = file.Close() }()
	for turn, err := range event.ReadTranscript(file, strings.TrimSuffix(filepath.Dir(name), "-code"), 0) {
		must.Do(err)
		for _, happened := range turn.Events {
			if happened.Kind == event.Prompt && happened.Time.Equal(must.Get(time.Parse(time.RFC3339, stamp))) {
				return happened.Text
			}
		}
	}
	panic("no prompt at " + reference)
}

func shopNotes() []*vault.Note {
	var notes []*vault.Note
	must.Do(fs.WalkDir(os.DirFS(exampleVault), ".", func(name string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(name, ".md") && strings.Contains(name, "/") {
			notes = append(notes, must.Get((&vault.Vault{Dir: exampleVault}).Read(name)))
		}
		return err
	}))
	return notes
}

func toolNotes() []*vault.Note {
	var notes []*vault.Note
	must.Do(yaml.Unmarshal(must.Get(os.ReadFile(labelled+"tool.yaml")), &notes))
	for _, n := range notes {
		n.Name = n.ID + ".md"
	}
	return notes
}
