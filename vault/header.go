package vault

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode"

	"memvault/internal/markdown"
	"memvault/internal/textutil"
)

// What a record says of itself in its body: in lines such as "Status: accepted"
// or a table above the first section, in a banner, or in sections such as "## Status".

// A label names a field or a section of a record.
type label int

const (
	noLabel label = iota
	statusLabel
	dateLabel
	successorsLabel
	predecessorsLabel
	// metadataLabel is a section that holds fields and relations.
	metadataLabel
	contextLabel
	decisionLabel
)

var labelNames = [...]string{
	statusLabel: "|status|state|statut|état|estado|stato|статус|状态|狀態|ステータス|상태|current status|decision status|",
	dateLabel:   "|date|created|date created|decision date|decided|datum|fecha|data|дата|日期|日付|날짜|",
	successorsLabel: "|superseded by|superceded by|supersededby|replaced by|obsoleted by|remplacé par|remplacée par|ersetzt durch" +
		"|reemplazado por|substituído por|",
	predecessorsLabel: "|supersedes|supercedes|replaces|obsoletes|remplace|reemplaza a|substitui|",
	metadataLabel:     "|metadata|links|more information|related|related decisions|",
	contextLabel:      "|context|context and problem statement|contexte|kontext|contexto|контекст|背景|",
	decisionLabel:     "|decision|decision outcome|décision|entscheidung|decisión|decisão|решение|决策|决定|決定|",
}

// labelOf returns the label that text is, whatever its case, numbering or emoji.
func labelOf(text string) label {
	const longest = 60
	if len(text) > longest {
		return noLabel
	}
	name := strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) }), " ")
	hasNumberAfter := strings.ContainsFunc(strings.TrimLeftFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }), unicode.IsDigit)
	if name == "" || hasNumberAfter {
		return noLabel
	}
	return label(max(0, slices.IndexFunc(labelNames[:], func(names string) bool { return strings.Contains(names, "|"+name+"|") })))
}

// sectionOf returns the label of a heading such as "Status" or "Status: accepted".
func sectionOf(heading string) label {
	name, _ := splitField(heading)
	return max(name, labelOf(heading))
}

// splitField splits "Status: accepted".
func splitField(text string) (label, string) {
	name, value, found := strings.Cut(strings.Replace(text, "：", ":", 1), ":")
	if !found {
		return noLabel, text
	}
	return labelOf(name), strings.TrimSpace(value)
}

var (
	// bannerLead matches what stands before a banner's statement: "[!NOTE] Warning: this ADR has been".
	bannerLead = textutil.LazyRegexp(`(?i)^\PL*(?:(?:note|warning|important|caution|update|info)\b\PL*)?` +
		`(?:this \pL+(?: record)? (?:has been |is now |is |was )?)?`)
	clauseBreak = textutil.LazyRegexp(`\s*(?:[,;:(→]|->|\.\s|\s[-–—]\s)\s*`)
	isoDate     = textutil.LazyRegexp(`\b\d{4}-\d\d-\d\d\b`)
)

func withoutLead(text string) string {
	return text[len(bannerLead().FindString(text)):]
}

// A header is what has been read of a record's fields.
type header struct {
	// ofDecision says that the note is known to be a decision.
	ofDecision bool

	status        string
	statusDate    string // ISO, if the status came with one
	bareStatuses  []string
	date          time.Time
	ambiguousDate error
	// supersession is the statement that names the successors.
	supersession             string
	successors, predecessors []string
}

// headerText returns body up to the first heading after which no title or field
// can stand. That spares most of the parsing of most notes.
func headerText(body string) string {
	end, offset := -1, 0
	var previous string
	var inCode, hasHeading, hasTitle bool
	for text := range strings.Lines(body) {
		inCode = inCode != markdown.IsFence(text)
		isHeading := !inCode && strings.HasPrefix(strings.TrimLeft(text, "#"), " ") && text[0] == '#'
		isUnderline := !inCode && (strings.HasPrefix(text, "==") || strings.HasPrefix(text, "--"))
		switch {
		case isHeading && isHeaderSection(sectionOf(text)), isUnderline && isHeaderSection(labelOf(previous)):
			end = -1
		case isHeading && !hasTitle && text[1] == ' ':
			end, hasTitle = -1, true
		case isHeading && end < 0 && hasHeading:
			end = offset + len(text)
		}
		previous, hasHeading = text, hasHeading || isHeading
		offset += len(text)
	}
	if end < 0 {
		return body
	}
	return body[:end]
}

func isHeaderSection(section label) bool { return section != noLabel && section <= metadataLabel }

// read takes the fields of a body. title is the index of its heading, or -1.
func (h *header) read(lines []line, title int) {
	// A note without sections is all preamble, but a banner is near its top.
	const bannerReach = 20
	section := metadataLabel
	inPreamble, sectionLevel := true, 0
	// Several statuses belong to the options or the decisions that the file lists.
	hasOneStatus := len(sectionsCalled(lines, statusLabel)) <= 1
	for i, l := range lines {
		if i == title {
			section, inPreamble, sectionLevel = metadataLabel, true, 0
			continue
		}
		if l.level > 0 {
			if sectionLevel == 0 {
				sectionLevel = max(l.level, 2)
			}
			section, inPreamble = sectionOf(l.text), false
			if l.level > sectionLevel || section == statusLabel && !hasOneStatus {
				section = noLabel
			}
			if name, value := splitField(l.text); name != noLabel && value != "" {
				h.set(section, value)
			}
			continue
		}
		name, value := splitField(l.text)
		switch {
		case !isHeaderSection(section):
		case name != noLabel && value != "":
			h.set(name, value)
		case inPreamble && i-title > bannerReach:
		case section == metadataLabel:
			h.readBanner(l.text, inPreamble && (l.callout || i < title || i == title+1 && isShouted(l.text)))
		case section == statusLabel && isDone(l.text):
		default:
			h.set(section, l.text)
		}
	}
}

// isDone is true of a section that says that a decision was carried out, which does not retire it.
func isDone(text string) bool {
	word, _ := firstWord(text)
	return word == "done"
}

func sectionsCalled(lines []line, name label) []int {
	var found []int
	for i, l := range lines {
		if l.level > 0 && sectionOf(l.text) == name {
			found = append(found, i)
		}
	}
	return found
}

func (h *header) set(name label, value string) {
	switch name {
	case statusLabel:
		h.addStatus(value)
	case dateLabel:
		h.addDate(value)
	case successorsLabel:
		h.addRelation("superseded by " + value)
	case predecessorsLabel:
		h.addRelation("supersedes " + value)
	}
}

func (h *header) addDate(text string) {
	if !h.date.IsZero() {
		return
	}
	date, err := ParseTime(strings.TrimSuffix(text, "."))
	if err != nil {
		date = dateInName(text)
	}
	if errors.Is(err, errAmbiguous) {
		h.ambiguousDate = err
	}
	h.date = date
}

// addStatus takes a line of the status field, which may be a history or name other records.
func (h *header) addStatus(text string) {
	if h.addMenu(text) || h.addRelation(withoutLead(text)) {
		return
	}
	for i, step := range strings.Split(strings.ReplaceAll(text, "->", "→"), "→") {
		date := isoDate().FindString(step)
		if word, _ := firstWord(step); word == "" && date != "" {
			_, step, _ = strings.Cut(step, date)
		}
		step = withoutLead(withoutLinks(step))
		s, _, rest := readStatus(step)
		current, _, _ := readStatus(h.status)
		isLater := s > current || i > 0
		if date != "" && h.statusDate != "" && date != h.statusDate {
			isLater = date > h.statusDate
		}
		// Below the status, a line counts if it is a status and its date, and not an explanation.
		isEntry := s != unknown && current != unknown && (rest == "" || !startsSentence(rest) && rest[0] != ':' || date != "")
		if h.status == "" || isLater && isEntry || current == accepted && isPartlySuperseded(step) {
			h.status, h.statusDate = strings.TrimRight(step, ". "), date
		}
	}
	h.addRelations(text)
}

// addMenu takes a menu, or the line that shows a list of bare statuses to be one, and reports whether it did.
func (h *header) addMenu(text string) bool {
	const longestUndatedHistory, longestMenu = 2, 10
	if isMenu(text) {
		h.status = cmp.Or(h.status, withoutLinks(text))
		return true
	}
	if bareStage(text) == unknown || len(h.bareStatuses) == longestMenu {
		return false
	}
	h.bareStatuses = textutil.Unique(append(h.bareStatuses, text))
	menu := strings.Join(h.bareStatuses, " | ")
	if len(h.bareStatuses) <= longestUndatedHistory || !isMenu(menu) {
		return false
	}
	h.status = menu
	return true
}

// addRelations takes the relation in each clause of a status.
func (h *header) addRelations(status string) {
	const mostClauses = 8
	if isMenu(status) || h.addRelation(status) || isPartial(status) {
		return
	}
	for _, at := range clauseBreak().FindAllStringIndex(status, mostClauses) {
		h.addRelation(status[at[1]:])
	}
}

func isPartlySuperseded(text string) bool {
	words := strings.Fields(text)
	saysSuperseded := slices.ContainsFunc(words[:min(len(words), 2)], func(word string) bool {
		return hasWord(statusWords[superseded], strings.ToLower(word))
	})
	return saysSuperseded && isPartial(text)
}

// addRelation takes a statement such as "Supersedes ADR-3", and reports whether text is one.
func (h *header) addRelation(text string) bool {
	word, rest := firstWord(text)
	if labelOf(word) == predecessorsLabel {
		if !isPartial(rest) {
			h.predecessors = append(h.predecessors, references(rest)...)
		}
		return true
	}
	s, word, rest := readStatus(text)
	agent, rest := firstWord(rest)
	if s != superseded && word != "obsoleted" || !hasWord(agentWords, agent) {
		return false
	}
	rest = strings.Trim(rest, " :.")
	successors := references(rest)
	if len(successors) == 0 || s == unknown {
		return isNoValue(rest)
	}
	h.successors = append(h.successors, successors...)
	h.supersession = word + " " + agent + " " + withoutLinks(rest)
	return true
}

// readBanner takes a line of prose if it names another record. A prominent one may be a bare status: "> **Deprecated**".
func (h *header) readBanner(text string, prominent bool) {
	text = withoutLead(text)
	if h.addRelation(text) {
		return
	}
	s, _, rest := readStatus(text)
	// Any other note may quote a program: "Deprecated: strlen() …".
	isAboutNote := h.ofDecision || !strings.ContainsFunc(rest, unicode.IsLetter)
	isWarning := prominent && isAboutNote && s > rejected && !isDone(text)
	if isWarning || isPartlySuperseded(text) && namesRecord().MatchString(text) {
		h.addStatus(text)
	}
}

func isShouted(text string) bool {
	word, _ := firstWord(text)
	return strings.Contains(text, strings.ToUpper(word)) && word != strings.ToUpper(word)
}
