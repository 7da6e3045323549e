package corpus

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"time"

	"memvault/bench/internal/must"
	"memvault/internal/anchor"
	"memvault/vault"
)

const historyFiles, historyCommits, historyLines = 20_000, 5_000, 60

// A history writes a stream for git fast-import.
type history struct {
	bytes.Buffer
	random *rand.Rand
	prose  Prose
	when   time.Time
	paths  []string
	files  map[string][]string
	notes  int
}

// WriteHistory makes a repository with a long history in dir. Each commit of
// main edits three files and adds notes anchored to its edits; one in twenty
// renames a file, and one in fifty deletes one. The branch topic, which is
// checked out, then edits 50 files.
func WriteHistory(dir string, prose Prose, notes int) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	h := &history{random: rand.New(rand.NewPCG(1, 0)), prose: prose, when: time.Now().Add(-span), files: map[string][]string{}}
	h.commit("main")
	h.put(".memory/config.yaml", "format: 1\n")
	for i := range historyFiles {
		path := fmt.Sprintf("src/area%d/part%d/file%d.go", i%40, i/40%25, i)
		h.paths, h.files[path] = append(h.paths, path), h.lines(historyLines)
		h.put(path, strings.Join(h.files[path], ""))
	}
	for i := 1; i < historyCommits; i++ {
		h.when = h.when.Add(span / historyCommits)
		h.commit("main")
		for range 3 {
			if a := h.edit(h.busyFile()); h.notes < notes*(i+1)/historyCommits {
				h.note(a)
			}
		}
		h.disturb(i)
	}
	h.commit("topic")
	_, _ = h.WriteString("from refs/heads/main\n")
	changed := map[string]bool{}
	for len(changed) < 50 {
		changed[h.paths[h.busyFile()]] = true
	}
	for i, path := range slices.Sorted(maps.Keys(changed)) {
		if a := h.edit(slices.Index(h.paths, path)); i < 3 {
			h.note(a)
		}
	}
	// It is packed, as a clone is.
	return runGit(dir, &h.Buffer, "init -q -b main", "fast-import --quiet", "repack -adfq", "checkout -q topic")
}

func (h *history) commit(branch string) {
	_, _ = fmt.Fprintf(h, "commit refs/heads/%s\ncommitter dev <dev@example.com> %d +0000\ndata 4\nWork\n", branch, h.when.Unix())
}

func (h *history) put(path, text string) {
	_, _ = fmt.Fprintf(h, "M 100644 inline %s\ndata %d\n%s\n", path, len(text), text)
}

func (h *history) lines(count int) []string {
	lines := slices.Clone(h.prose.Passage(h.random, count))
	for i, sentence := range lines {
		lines[i] = "// " + Phrase(sentence, 10) + "\n"
	}
	return lines
}

// busyFile picks a file, some far more often than others.
func (h *history) busyFile() int {
	x := h.random.Float64()
	return int(x * x * x * float64(len(h.paths)))
}

// edit rewrites four lines of a file, and anchors them.
func (h *history) edit(file int) anchor.Anchor {
	path, at := h.paths[file], h.random.IntN(historyLines-4)
	copy(h.files[path][at:], h.lines(4))
	text := strings.Join(h.files[path], "")
	h.put(path, text)
	return must.Get(anchor.New(path, []byte(text), at+1, at+4))
}

func (h *history) note(a anchor.Anchor) {
	sentences := h.prose.Passage(h.random, 11)
	h.notes++
	n := &vault.Note{
		ID: vault.DeriveID(fmt.Sprint(h.notes)), Type: types[h.random.IntN(len(types))], Created: h.when.UTC().Truncate(time.Second),
		Title: Phrase(sentences[0], 9), Description: sentences[1], Body: strings.Join(sentences[2:], " "),
		Files: []string{a.Path}, Anchors: []string{a.String()},
	}
	h.put(".memory/"+vault.FileName(n, false), string(n.Render()))
}

// disturb now and then renames or deletes a file.
func (h *history) disturb(commit int) {
	file := h.busyFile()
	old := h.paths[file]
	switch {
	case commit%50 == 0:
		_, _ = fmt.Fprintf(h, "D %s\n", old)
		h.paths = slices.Delete(h.paths, file, file+1)
	case commit%20 == 1:
		h.paths[file] = strings.TrimSuffix(old, ".go") + "x.go"
		h.files[h.paths[file]] = h.files[old]
		_, _ = fmt.Fprintf(h, "R %s %s\n", old, h.paths[file])
	}
}
