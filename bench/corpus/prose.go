package corpus

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Prose is sentences that people wrote about code, in their first order: the
// comments of the Go installation. Every machine that builds memvault has them.
type Prose []string

// ReadProse collects the sentences.
func ReadProse() (Prose, error) {
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return nil, err
	}
	var prose Prose
	seen := map[string]bool{}
	source := os.DirFS(filepath.Join(strings.TrimSpace(string(goroot)), "src"))
	err = fs.WalkDir(source, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.Contains(path, "testdata") {
			return err
		}
		data, err := fs.ReadFile(source, path)
		for _, sentence := range sentencesIn(string(data)) {
			if !seen[sentence] {
				seen[sentence], prose = true, append(prose, sentence)
			}
		}
		return err
	})
	if err == nil && len(prose) < 1000 {
		err = errors.New("the Go installation has no source to take prose from")
	}
	return prose, err
}

func sentencesIn(code string) []string {
	var sentences, words []string
	for line := range strings.Lines(code) {
		comment, isProse := strings.CutPrefix(strings.TrimSpace(line), "// ")
		if !isProse {
			words = words[:0]
		}
		for word := range strings.FieldsSeq(comment) {
			if words = append(words, word); isProse && strings.HasSuffix(word, ".") {
				if len(words) >= 6 && len(words) <= 40 {
					sentences = append(sentences, strings.Join(words, " "))
				}
				words = words[:0]
			}
		}
	}
	return sentences
}

// Passage returns count sentences that follow each other.
func (p Prose) Passage(random *rand.Rand, count int) []string {
	start := random.IntN(len(p) - count)
	return p[start : start+count]
}

// Phrase returns the first words of a sentence.
func Phrase(sentence string, words int) string {
	all := strings.Fields(strings.TrimSuffix(sentence, "."))
	return strings.Join(all[:min(words, len(all))], " ")
}
