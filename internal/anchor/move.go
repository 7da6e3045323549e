package anchor

import (
	"bytes"
	"unicode"

	"memvault/vault"
)

const (
	// distinctLines is how many lines it takes for a copy to be no coincidence.
	distinctLines = 3
	// distinctWords is the same for lines whose text is at hand.
	distinctWords = 6
	// minSimilarity is the share of their words that lines keep through an edit.
	minSimilarity = 0.7
)

// Distinct reports whether the anchored lines can be recognised by themselves.
func (a Anchor) Distinct() bool {
	return a.print.copies == 1 && a.print.count >= distinctLines && len(a.print.samples) > 1
}

// Traceable reports whether the lines are worth looking for in other files.
func (a Anchor) Traceable() bool {
	return a.print.copies == 1 && len(a.print.samples) > 0
}

// MovedTo reports whether f, another file than the anchor's, holds the lines
// unedited and beyond coincidence.
func (a Anchor) MovedTo(f *File) bool {
	if len(f.copies(a.print.whole, a.print.count)) == 0 {
		return false // nearly always, so it is asked first
	}
	frame := a.frame(f)
	from, found := a.intact(f, frame)
	belowLandmark := frame.top.expects(from) && frame.top.mark >= 0
	aboveLandmark := frame.bottom.expects(from+a.print.count-1) && frame.bottom.mark < len(f.lines)
	besideLandmark := belowLandmark || aboveLandmark
	return found && (a.Distinct() || besideLandmark)
}

// Resemblance says how like the anchored lines the likeliest ones in f are, up
// to 1, or 0 if they are not like enough to be the same lines after an edit.
// Old is the file that held them, or nil if only the fingerprint is left.
func (a Anchor) Resemblance(old, f *File) float64 {
	if !a.Traceable() {
		return 0
	}
	now := a.Find(f)
	if now.Lost() {
		return 0
	}
	var was Location
	if old != nil {
		was = a.Find(old)
	}
	if was.State == "" || was.Lost() {
		return a.sampleResemblance(f, now)
	}
	before := old.wordsAt(was)
	if similarity := dice(before, f.wordsAt(now)); len(before) >= distinctWords && similarity >= minSimilarity {
		return similarity
	}
	return 0
}

// sampleResemblance asks for two of the range's own lines, and for a word that stood only in it.
func (a Anchor) sampleResemblance(f *File, now Location) float64 {
	r, _ := a.remains(f, frame{})
	lines := f.lines[f.index(now.First):f.index(now.Last+1)]
	if now.State != vault.CodeChanged || r.samples < 2 || !hasName(lines, a.print.names) {
		return 0
	}
	return float64(r.samples) / float64(len(a.print.samples))
}

func (f *File) wordsAt(l Location) []string {
	var words []string
	for _, line := range f.lines[f.index(l.First):f.index(l.Last+1)] {
		for word := range bytes.FieldsFuncSeq(line.text, endsWord) {
			words = append(words, string(word))
		}
	}
	return words
}

func endsWord(c rune) bool {
	return c != '_' && !unicode.IsLetter(c) && !unicode.IsDigit(c)
}

// dice returns the Sørensen–Dice coefficient of two lists of words, repeats included.
func dice(a, b []string) float64 {
	left := map[string]int{}
	for _, word := range a {
		left[word]++
	}
	shared := 0
	for _, word := range b {
		if left[word] > 0 {
			left[word]--
			shared++
		}
	}
	return float64(2*shared) / float64(max(len(a)+len(b), 1))
}
