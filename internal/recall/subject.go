package recall

import (
	"encoding/json"
	"maps"
	"math"
	"path"
	"slices"

	"memvault/index"
	"memvault/internal/fsutil"
	"memvault/internal/state"
	"memvault/internal/textutil"
	"memvault/vault"
)

// The constants of the subject. bench/README.md says how they were chosen.
const (
	// citation is the evidence, beside 1 for the rarest word, of a file that alone one note cites.
	citation = 2
	// span is the weight of new words after which the old count 1/e.
	span = 100
	// leastWeight is added to a subject's, since few words match by chance.
	leastWeight = 10

	// What is carried from hook to hook.
	carriedNotes = 64
	carriedWords = 1500
)

// A subject is what a session has been about: the distinct words of its prompts,
// paths, programs and errors, and its files. BM25 is a sum over words, so each hook
// scores only the new ones, and adds that to what earlier hooks found.
type subject struct {
	// Words has those that were counted, oldest first, and Weight is their sum.
	Words  []index.Term `json:"words"`
	Weight float64      `json:"weight"`
	// Evidence has that of the nearest notes, by id.
	Evidence map[string]float32 `json:"evidence"`

	changed bool
}

// readSubject starts afresh if the file is damaged.
func readSubject(file string) subject {
	var s subject
	data, _ := fsutil.ReadPlain(file, maxRecordMiB)
	if json.Unmarshal(data, &s) != nil || s.Weight < 0 || len(s.Evidence) > carriedNotes {
		return subject{}
	}
	return s
}

func (s subject) save(file string) error {
	if !s.changed {
		return nil
	}
	data, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return state.WriteFile(file, data)
}

func (s *subject) forget() {
	*s = subject{changed: s.Weight > 0}
}

// uses reports whether the session has used a word.
func (s subject) uses(term index.Term) bool {
	return slices.Contains(s.Words, term)
}

// A nearness is how the notes stand to a session's subject.
type nearness struct {
	evidence index.Evidence
	// scale makes evidence compare between sessions, however much they have said.
	scale float64
	// nearest has the best notes, best first.
	nearest []index.Hit
	cited   []citing
}

// A citing note names a file of the cue, or a folder above one.
type citing struct {
	index.Doc
	path string
}

// follow adds a cue to the subject.
func (r *recaller) follow(c cue) nearness {
	s := &r.subject
	counted := make(map[index.Term]bool, len(s.Words))
	for _, term := range s.Words {
		counted[term] = true
	}
	fresh := c.words().Without(func(term index.Term) bool { return counted[term] })
	evidence, weight := r.home().Weigh(fresh)

	fade := math.Exp(-weight / span)
	for _, d := range r.home().Having(index.FieldID, slices.Collect(maps.Keys(s.Evidence))...) {
		evidence.Add(d, fade*float64(s.Evidence[d.ID()]))
	}
	s.Weight = fade*s.Weight + weight
	s.Words = append(s.Words, fresh.Terms()...)
	s.Words = s.Words[max(0, len(s.Words)-carriedWords):]

	near := nearness{evidence: evidence, scale: 1 / math.Sqrt(leastWeight+s.Weight)}
	near.cited = r.cite(evidence, c.files)

	// Summaries and plans touch on everything, and would crowd the lessons out.
	lessons := index.Filter{ExceptTypes: []string{vault.Summary, vault.Plan}, ExceptStates: []string{index.StateRaw}}
	s.Evidence = map[string]float32{}
	for hit := range evidence.Best(lessons) {
		near.nearest = append(near.nearest, hit)
		s.Evidence[hit.ID()] = hit.Keywords
		if len(near.nearest) == carriedNotes {
			break
		}
	}
	s.changed = true
	return near
}

// cite adds the evidence of files for the notes that cite them, and returns those, newest first for each.
func (r *recaller) cite(evidence index.Evidence, files []string) []citing {
	var all []citing
	for _, cited := range r.citable(files) {
		docs := r.home().Having(index.FieldFile, cited, cited+"/")
		pushed := r.home().Among(docs, pushable())
		for _, d := range slices.Backward(pushed) {
			all = append(all, citing{d, cited})
			if r.unhelpful[d.ID()] == 0 {
				evidence.Add(d, citationOf(d, len(pushed)))
			}
		}
		r.explainWithheld(docs[max(0, len(docs)-mostLookedAt):])
	}
	return all
}

// citationOf returns the evidence of a file for one of the notes that cite it. A
// file that many notes cite says little, and so does one of many that a note cites.
func citationOf(d index.Doc, notes int) float64 {
	const worthReading = 24
	files := 2 // as a note usually has
	if notes <= worthReading {
		if n := d.Note(); n != nil {
			files = max(1, len(textutil.Unique(index.FilesOf(n))))
		}
	}
	return citation / math.Sqrt(float64(notes*files))
}

// citable returns the paths by which a note may cite files: their own, those
// before a rename, their folders, and globs.
func (r *recaller) citable(files []string) []string {
	if len(files) == 0 {
		return nil
	}
	paths := slices.Concat(files, r.view.Git().Locator.FormerPaths(files))
	for _, file := range files {
		for dir := path.Dir(file); dir != path.Dir(dir); dir = path.Dir(dir) {
			if !slices.Contains(paths, dir) {
				paths = append(paths, dir)
			}
		}
	}
	return append(paths, r.home().GlobsFor(files...)...)
}
