package vault

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"memvault/internal/redact"
	"memvault/internal/textutil"
)

var (
	recordFolder = textutil.LazyRegexp(`(?i)\b(adrs?|decisions|decision[-_]records)\b`)
	// numberedTitle matches the "ADR-7: " or "7. " before a title.
	numberedTitle = textutil.LazyRegexp(`(?i)^(?:\[?(?:adr|decision)[-_ #]*\d+\]?[\s.:–—-]+|\d+(?:[.:]|\s+[–—-])\s+|0\d+\s+)`)
	// titleTag matches the "[superseded]" at either end of a title.
	titleTag   = textutil.LazyRegexp(`^[\[(](\pL+)[\])]|[\[(](\pL+)[\])]$`)
	madrFiller = textutil.LazyRegexp(`(?i),? because (it )?comes out best.*`)
)

// ParseRecord reads a Markdown file that is not in a vault, and reports whether
// it is a decision record, as adr-tools, MADR and their kin write them. name is
// a slash-separated path, whose folders may show that it is one.
//
// The note has the title, Created, Status, Supersedes and Successors that Parse
// finds. A record is also a Decision, with its RecordName as an alias instead of
// a number in its title, and with what was decided as its description.
func ParseRecord(name string, data []byte) (n *Note, isRecord bool) {
	n = Parse(name, data)
	lines := outlineOf(n.Body)
	if !n.isRecord(lines) {
		return n, false
	}
	n.Type = Decision
	if number, ok := RecordNumber(name); ok {
		n.Aliases = textutil.Unique(append(n.Aliases, RecordName(number)))
	}
	n.Title = WithoutRecordNumber(n.Title)
	n.Description = cmp.Or(n.Description, outcome(lines))
	// The body says the rest.
	switch stageOf(n.Status) {
	case unknown:
	case superseded:
		n.Status = "superseded"
	default:
		n.Status, _ = firstWord(n.Status)
	}
	return n, true
}

// WithoutRecordNumber returns a record's title without the "ADR-7: " or "7. " before it.
func WithoutRecordNumber(title string) string {
	return cmp.Or(numberedTitle().ReplaceAllString(title, ""), title)
}

func (n *Note) isRecord(lines []line) bool {
	_, isNumbered := RecordNumber(n.Name)
	if n.Type != Untyped {
		return n.Type == "adr" || n.Type == Decision && isNumbered
	}
	has := func(name label) bool { return len(sectionsCalled(lines, name)) > 0 }
	switch {
	case !IsNoteFile(strings.TrimSuffix(path.Base(n.Name), path.Ext(n.Name)) + ".md"):
		return false
	case recordFolder().MatchString(path.Dir(n.Name)):
		return has(decisionLabel) || n.Status != "" || isNumbered
	}
	return has(decisionLabel) && (has(contextLabel) || has(statusLabel))
}

// IsTemplate reports whether the slash-separated path is that of a form for notes, such as ADR000-template.md.
func IsTemplate(name string) bool {
	const nameWords = " template templates adr madr architecture decision record md markdown bare minimal short full yyyy mm dd "
	name = strings.ToLower(name)
	for folder := range strings.SplitSeq(path.Dir(name), "/") {
		if strings.TrimLeft(folder, "._") == "templates" {
			return true
		}
	}
	words := strings.FieldsFunc(path.Base(name), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.Contains(words, "template") && !slices.ContainsFunc(words, func(word string) bool {
		return !hasWord(nameWords, word) && strings.Trim(word, "nx") != ""
	})
}

// outcome returns the sentence in which a record says what was decided.
func outcome(lines []line) string {
	const longest = 200
	sections := sectionsCalled(lines, decisionLabel)
	if len(sections) == 0 {
		return ""
	}
	statements := firstPassage(lines[sections[0]+1:], lines[sections[0]].level)
	if len(statements) == 0 {
		return ""
	}
	sentence := textutil.Sentences(statements[0])[0]
	// "…, because" and "We will:" go on in a list.
	if len(statements) > 1 && (strings.HasSuffix(sentence, "because") || strings.HasSuffix(sentence, ":")) {
		sentence += " " + strings.Join(statements[1:], "; ")
	}
	return textutil.Clip(madrFiller().ReplaceAllString(sentence, ""), longest)
}

// firstPassage returns the first paragraph of a section of the given level, and the items of a list that follows it.
func firstPassage(lines []line, level int) []string {
	const mostLines = 40
	var statements []string
	for _, l := range lines[:min(len(lines), mostLines)] {
		text := anyLink().ReplaceAllString(l.text, "$1$2")
		started := len(statements) > 0
		switch {
		case l.level > 0 && l.level <= level, started && !l.continues && !l.inList:
			return statements
		case l.level > 0 || l.callout:
		case started && l.continues:
			statements[len(statements)-1] += " " + text
		default:
			statements = append(statements, text)
		}
	}
	return statements
}

// mayBeRecord reports whether the body may state the note's status. In what an
// agent or a pull request says, a section called "Status" is about the work.
func (n *Note) mayBeRecord() bool {
	isImported := strings.HasPrefix(n.Source, "import/") && n.Source != "import/markdown"
	return !n.ByMachine() && !isImported && (n.Type == "" || slices.Contains([]string{Untyped, Decision, "adr"}, strings.ToLower(n.Type)))
}

// readRecord fills in the title, the date, the status and the relations from
// wherever the file states them. Its frontmatter comes first, but a record that
// names its successor is superseded whatever else it says.
func (n *Note) readRecord(hasFrontmatter bool) {
	isRecord := n.mayBeRecord()
	var lines []line
	if isRecord || n.Title == "" {
		lines = outlineOf(headerText(redact.WithoutPrivate(n.Body)))
	}
	title := titleIndex(lines)
	switch {
	case title < 0:
	case n.Title == "":
		n.Title = anyLink().ReplaceAllString(lines[title].text, "$2")
	case lines[title].level > 1 && !strings.HasSuffix(lines[title].text, n.Title):
		title = -1 // the first section
	}
	var h header
	if isRecord {
		_, isNumbered := RecordNumber(n.Name)
		h.ofDecision = isNumbered || strings.EqualFold(n.Type, Decision)
		h.read(lines, title)
	}
	n.readRelations(&h)
	if n.Status == "" || !hasFrontmatter {
		n.Status = cmp.Or(h.status, n.Status, n.statusInTitle())
	}
	switch {
	case n.Retired():
	case h.supersession != "":
		n.Status = h.supersession
	case n.StatusMark() == "" && isPartlySuperseded(h.status):
		n.Status = h.status
	}
	if n.Created.IsZero() {
		n.Created = h.date
	}
	if n.Created.IsZero() && n.Fault == nil && h.ambiguousDate != nil {
		n.Fault = &SyntaxError{Line: 1, Reason: h.ambiguousDate.Error(), Minor: true}
	}
}

// readRelations adds the relations in the frontmatter to h, and gives the note all of them.
func (n *Note) readRelations(h *header) {
	if strings.ContainsAny(n.Status, " _-") {
		h.addRelations(n.Status)
	}
	for _, key := range sortedKeys(n.Properties) {
		name := labelOf(key)
		if !isHeaderSection(name) {
			continue
		}
		for _, value := range Strings(n.Properties[key]) {
			switch {
			case name == successorsLabel:
				h.addSuccessor(value)
			case name == predecessorsLabel:
				h.set(name, value)
			case name == statusLabel && stageOf(value) != unknown: // a state may be a place
				h.set(name, value)
			}
		}
	}
	n.Successors = textutil.Unique(h.successors)
	n.Supersedes = slices.DeleteFunc(n.Supersedes, isNoValue)
	// In a note that memvault wrote, `supersedes` has all there is, and the text only repeats it.
	isOurs := n.Source == "person" || strings.HasPrefix(n.Source, "import/") || n.ByMachine()
	if len(n.Supersedes) == 0 && !isOurs {
		n.Supersedes = h.predecessors
	}
}

// NamesSuccessors reports whether a property is superseded_by, in any of its spellings.
func NamesSuccessors(key string) bool { return labelOf(key) == successorsLabel }

// addSuccessor takes the value of a property such as superseded_by, which may also be an id or a title.
func (h *header) addSuccessor(value string) {
	if isNoValue(value) || isPlaceholderSuccessor(value) || h.addRelation("superseded by "+value) || isPartial(value) {
		return
	}
	h.successors = append(h.successors, value)
	if !strings.Contains(value, " ") {
		h.supersession = "superseded by " + value
	}
}

func isNoValue(text string) bool {
	word, rest := firstWord(text)
	isPlaceholder := strings.HasPrefix(text, "{") || strings.HasPrefix(text, "<") || strings.Contains(strings.ToLower(text), "-xxx")
	return isPlaceholder || word == "" && rest == "" || hasWord(noValue, word) && (rest == "" || rest[0] == ' ' || rest[0] == '/')
}

// titleIndex returns the place of the heading that is the title, or -1. A banner or a
// field may stand above it, and a record whose first heading is "Context" has none.
func titleIndex(lines []line) int {
	first := slices.IndexFunc(lines, func(l line) bool { return l.level > 0 && l.text != "" })
	if first < 0 {
		return -1
	}
	isTitle := func(l line) bool {
		s, _, rest := readStatus(l.text)
		name, _ := splitField(l.text)
		isBanner := s >= rejected && !strings.ContainsFunc(rest, unicode.IsLetter)
		return labelOf(l.text) == noLabel && name != statusLabel && !isBanner
	}
	if isTitle(lines[first]) {
		return first
	}
	return slices.IndexFunc(lines, func(l line) bool { return l.level == 1 && l.text != "" && isTitle(l) })
}

func (n *Note) statusInTitle() string {
	if _, isNumbered := RecordNumber(n.Name); !isNumbered {
		return ""
	}
	m := titleTag().FindStringSubmatch(WithoutRecordNumber(n.Title))
	if m == nil || stageOf(m[1]+m[2]) == unknown || isDone(m[1]+m[2]) {
		return ""
	}
	return m[1] + m[2]
}
