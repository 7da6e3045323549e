package warn

import (
	"bytes"
	"os"
	"slices"
	"strconv"
	"strings"

	"memvault/internal/anchor"
	"memvault/internal/fsutil"
	"memvault/internal/gitstate"
	"memvault/internal/guard"
	"memvault/internal/memory"
	"memvault/internal/state"
	"memvault/vault"
)

// A watch is what a check looked for in one file. While the notes stay as they
// are, it shows without opening the index that a later edit breaks none. It also
// has the warnings that still apply, so a fault is told again only once it was put right.
//
// Each line of its file is a letter and a quoted text. The last is an end mark.
type watch struct {
	text []byte
}

// The kinds of line.
const (
	tipsLine    = 'T' // the state of the branches
	sigLine     = 'S' // a signature, and the file or folder that had it
	literalLine = 'L'
	anchorLine  = 'A' // an outcome, and the anchor that had it
	toldLine    = 'W' // the key of a forbidden line that the session was warned of
	settledLine = 'K' // the key of an anchor's outcome that needs no more warning
	endLine     = 'E'
)

func (w *watch) add(kind byte, text string) {
	w.text = append(strconv.AppendQuote(append(w.text, kind), text), '\n')
}

func tipsOf(env *memory.Env) string {
	if env.Repo == nil {
		return ""
	}
	return env.Repo.TipsSig(env.Config.DefaultBranch)
}

// newWatch starts a watch with what is the same for every file.
func newWatch(v *memory.View, literals []string) watch {
	var w watch
	w.add(tipsLine, tipsOf(v.Env()))
	for path, sig := range v.Notes().Sigs() {
		w.add(sigLine, strconv.FormatUint(uint64(sig), 16)+" "+path)
	}
	for _, literal := range literals {
		w.add(literalLine, literal)
	}
	w.text = slices.Clip(w.text)
	return w
}

func (w *watch) addAnchor(a anchor.Anchor, outcome string) {
	w.add(anchorLine, outcome+" "+a.String())
}

// save leaves out the end mark unless the check was complete, so that the next edit is checked again.
func (w *watch) save(file string, complete bool) error {
	if complete {
		w.add(endLine, "")
	}
	return state.WriteFile(file, w.text)
}

func readWatch(file string) watch {
	data, _ := os.ReadFile(file) // without it, a warning is only repeated
	return watch{data}
}

func (w *watch) has(kind byte, text string) bool {
	var line watch
	line.add(kind, text)
	return bytes.Contains(w.text, line.text)
}

// locate returns where an anchor's lines are, and a word that changes whenever they do.
func (f *file) locate(a anchor.Anchor) (now anchor.Location, outcome string) {
	now = gitstate.Find(a, f.path, f.scanned())
	if now.State != vault.CodeChanged {
		return now, now.State
	}
	return now, vault.DeriveID(guard.Join(guard.Range(f.lines(), now.First, now.Last)))
}

// isCleared reports whether a file's last watch shows that a check would find nothing new.
func isCleared(env *memory.Env, f *file) bool {
	for line := range strings.Lines(string(f.lastWatch.text)) {
		text, err := strconv.Unquote(strings.TrimSuffix(line[1:], "\n"))
		if err != nil || !holds(env, line[0], text, f) {
			return false
		}
		if line[0] == endLine {
			return true
		}
	}
	return false
}

func holds(env *memory.Env, kind byte, text string, f *file) bool {
	was, subject, _ := strings.Cut(text, " ")
	switch kind {
	case tipsLine:
		return text == tipsOf(env)
	case sigLine:
		return was+" " == fsutil.SigText(subject)
	case literalLine:
		return !f.code().Holds(text)
	case anchorLine:
		a, err := anchor.Parse(subject)
		if err != nil {
			return false
		}
		_, outcome := f.locate(a)
		return outcome == was
	}
	return kind == settledLine || kind == endLine // whether a told line is still there takes a check
}
