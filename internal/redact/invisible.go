package redact

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const kindInvisible = "invisible characters"

// The flags of England, Scotland and Wales are the only text that tag characters spell.
var taggedFlags = [...]string{
	"\U0001F3F4\U000E0067\U000E0062\U000E0065\U000E006E\U000E0067\U000E007F",
	"\U0001F3F4\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F",
	"\U0001F3F4\U000E0067\U000E0062\U000E0077\U000E006C\U000E0073\U000E007F",
}

// Visible returns s without the characters that a model reads and a person does
// not see: Unicode tags, overrides of direction, zero-width characters and runs
// of variation selectors. It keeps the single joiners, selectors and direction
// marks that emoji and scripts such as Persian are written with.
func Visible(s string) string {
	var out strings.Builder
	copied := 0
	for at := 0; at < len(s); {
		if s[at] < utf8.RuneSelf {
			at++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[at:])
		if !isInvisible(r) {
			at += max(size, flagLength(s[at:]))
			continue
		}
		end := len(s) - len(strings.TrimLeftFunc(s[at:], isInvisible))
		if !shapesText(s[:at], s[at:end], s[end:]) {
			out.WriteString(s[copied:at])
			copied = end
		}
		at = end
	}
	if copied == 0 {
		return s
	}
	return out.String() + s[copied:]
}

func flagLength(s string) int {
	for _, flag := range taggedFlags {
		if strings.HasPrefix(s, flag) {
			return len(flag)
		}
	}
	return 0
}

// isInvisible is Unicode's Default_Ignorable_Code_Point, with the annotation characters.
func isInvisible(r rune) bool {
	return unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) &&
		!unicode.Is(unicode.Prepended_Concatenation_Mark, r)
}

// shapesText reports whether a run of invisible characters changes how its neighbours are drawn.
func shapesText(before, run, after string) bool {
	previous, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	followsScript := before != "" && previous >= utf8.RuneSelf
	switch run {
	case "\ufe0e", "\ufe0f": // text or emoji, which may be a keycap
		return followsScript || next == '\u20e3'
	case "\u200c", "\u200d", "\ufe0f\u200d": // joiners
		return followsScript
	case "\u200b": // the word break of scripts that have no spaces
		return unicode.In(previous, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
	case "\u200e", "\u200f", "\u061c": // direction marks
		const reach = 80
		return isRightToLeft(next) || strings.ContainsFunc(lineBefore(before, len(before), reach), isRightToLeft)
	}
	selector, size := utf8.DecodeRuneInString(run)
	isVariant := size == len(run) && unicode.Is(unicode.Variation_Selector, selector)
	return isVariant && selector <= lastGlyphVariant && unicode.In(previous, unicode.Han, unicode.Mongolian)
}

// lastGlyphVariant ends the selectors that ideographs have glyphs for. The rest could spell ASCII.
const lastGlyphVariant = '\U000E010F'

func isRightToLeft(r rune) bool {
	return unicode.In(r, unicode.Arabic, unicode.Hebrew, unicode.Syriac, unicode.Thaana, unicode.Nko)
}
