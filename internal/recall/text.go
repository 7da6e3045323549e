package recall

import (
	"strings"
	"unicode"

	"memvault/internal/memory"
	"memvault/internal/redact"
	"memvault/internal/textutil"
	"memvault/templates"
)

const (
	openTag  = "<memvault-context>"
	closeTag = "</memvault-context>"

	// maxBytes is under the 10,000 at which clients cut or drop an injection.
	maxBytes = 9_500

	maxIDBytes          = 80
	maxTitleBytes       = 200
	maxDescriptionBytes = 280
)

// Wrap marks lines as reference material. No text in them can end the wrapper.
func Wrap(labels templates.Labels, lines ...string) string {
	return Enclose(append([]string{labels.Preface, labels.Reference}, lines...)...)
}

// Enclose is Wrap without the preface.
func Enclose(lines ...string) string {
	return openTag + "\n" + defuse(redact.Visible(strings.Join(lines, "\n"))) + "\n" + closeTag
}

// defuse spoils closing tags, and opening ones that speak for us or the client.
// A plain element that the text has opened itself, as in HTML or JSX, may close.
// The replacement is as long as what it replaces, so budgets hold.
func defuse(text string) string {
	pieces := strings.Split(text, "<")
	var out strings.Builder
	out.WriteString(pieces[0])
	open := map[string]int{}
	for _, after := range pieces[1:] {
		name := strings.ToLower(strings.TrimLeftFunc(after, func(r rune) bool {
			return unicode.IsSpace(r) || !unicode.IsGraphic(r)
		}))
		bracket := "<"
		switch closed := plainElement(strings.TrimPrefix(after, "/")); {
		case strings.HasPrefix(name, "memvault") || strings.HasPrefix(name, "system"):
			bracket = "["
		case !strings.HasPrefix(name, "/"):
			open[plainElement(after)]++
		case closed != "" && open[closed] > 0:
			open[closed]--
		default:
			bracket = "["
		}
		out.WriteString(bracket + after)
	}
	return out.String()
}

// plainElement returns the name that a tag starts with, or "" if it has more
// than letters, digits and dots, as the wrappers of clients do.
func plainElement(tag string) string {
	rest := strings.TrimLeftFunc(tag, func(r rune) bool {
		return r == '.' || r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
	})
	if rest == "" || !strings.ContainsRune("> \n", rune(rest[0])) {
		return ""
	}
	return tag[:len(tag)-len(rest)]
}

// Line returns a note on one line: its id, its title, any detail and its marks.
func Line(n *memory.Result, detail string, labels templates.Labels) string {
	line := "- " + textutil.Clip(n.ID, maxIDBytes) + " " + n.Icon() + " " + textutil.Clip(n.Title, maxTitleBytes)
	if n.ReadOnly {
		line += " (" + textutil.Clip(textutil.OneLine(n.Path), maxTitleBytes) + ")"
	}
	if detail != "" {
		line += " — " + textutil.Clip(textutil.OneLine(detail), maxDescriptionBytes)
	}
	if marks := Marks(n, labels); len(marks) > 0 {
		line += " [" + strings.Join(marks, "; ") + "]"
	}
	return line
}

// A budget is what is left to spend, in tokens and in bytes.
type budget struct {
	tokens, bytes int
}

// spend takes a line out of the budget if it fits.
func (b *budget) spend(line string) bool {
	tokens, bytes := textutil.Tokens(line+"\n"), len(line)+1
	if tokens > b.tokens || bytes > b.bytes {
		return false
	}
	b.tokens, b.bytes = b.tokens-tokens, b.bytes-bytes
	return true
}

// split takes a share, in percent of whole, out of the budget.
func (b *budget) split(whole budget, percent int) budget {
	share := budget{min(b.tokens, whole.tokens*percent/100), min(b.bytes, whole.bytes*percent/100)}
	b.tokens, b.bytes = b.tokens-share.tokens, b.bytes-share.bytes
	return share
}

func (b *budget) add(unspent budget) {
	b.tokens, b.bytes = b.tokens+unspent.tokens, b.bytes+unspent.bytes
}
