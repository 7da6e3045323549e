package importer

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"memvault/internal/markdown"
	"memvault/internal/textutil"
	"memvault/vault"
)

// Architecture decision records, as adr-tools, MADR and their kin write them.

var (
	recordFolder  = textutil.LazyRegexp(`(?i)\b(adrs?|decisions|decision[-_]records)\b`)
	recordName    = textutil.LazyRegexp(`(?i)^(?:adr|decision)?[-_ ]?(\d{1,5})(?:[-_. ]+\D|$)`)
	recordTitle   = textutil.LazyRegexp(`(?i)^(?:\[?(?:adr|decision)[-_ #]*\d+\]?[\s.:–—-]+|\d+(?:[.:]|\s+[–—-])\s+|0\d+\s+)`)
	recordNumber  = textutil.LazyRegexp(`(?i)(?:^|adr[-_ #]*|decision[-_ #]*|[\s\[#])(\d{1,5})\b`)
	statusLine    = textutil.LazyRegexp(`(?im)^[-*| ]*[*_]*status[*_]*\s*[:|][*_]*\s*(.+)$`)
	statusWord    = textutil.LazyRegexp(`(?i)\b(accepted|approved|proposed|draft|rejected|deprecated|super[sc]eded)\b`)
	supersession  = textutil.LazyRegexp(`(?i)(partial\w* |partly )?\b(super[sc]eded[-_ ]by|replaced[-_ ]by|super[sc]edes|replaces)\b[*_:\s]*(.*)`)
	supersedeLine = textutil.LazyRegexp(`(?im)^[-*| ]*[*_]*super[sc]ede(s|d by)\b.*$`)
	madrFiller    = textutil.LazyRegexp(`(?i),? because (it )?comes out best.*`)
	linkInText    = textutil.LazyRegexp(`\[\[[^\]]+\]\]|\[[^\]]*\]\([^)]+\)`)
)

func isRecord(place string, n *vault.Note) bool {
	if n.Type != vault.Untyped {
		return n.Type == "adr" || n.Type == vault.Decision && recordName().MatchString(stem(place))
	}
	if indexFile().MatchString(place) {
		return false
	}
	hasOutcome := section(n.Body, "decision outcome", "decision") != ""
	if recordFolder().MatchString(path.Dir(place)) {
		return hasOutcome || n.Status != "" || recordName().MatchString(stem(place))
	}
	return hasOutcome && section(n.Body, "context", "context and problem statement", "status") != ""
}

// section returns the text below the first heading that has one of the names,
// up to the next heading.
func section(body string, names ...string) string {
	var text strings.Builder
	var inCode, inside bool
	for line := range strings.Lines(body) {
		if markdown.IsFence(line) {
			inCode = !inCode
		}
		m := heading().FindStringSubmatch(strings.TrimSpace(line))
		switch {
		case (m == nil || inCode) && inside:
			text.WriteString(line)
		case m == nil || inCode:
		case inside && strings.TrimSpace(text.String()) != "":
			return strings.TrimSpace(text.String())
		default:
			inside = inside || slices.Contains(names, strings.ToLower(strings.Trim(m[1], " :*#")))
		}
	}
	return strings.TrimSpace(text.String())
}

// preamble returns what stands above the first section, such as "Status: accepted".
func preamble(body string) string {
	text, _, _ := strings.Cut("\n"+body, "\n##")
	return text
}

// standing returns all that a record says of its status and of other records.
func standing(n *vault.Note) string {
	var lines []string
	if m := statusLine().FindStringSubmatch(preamble(n.Body)); m != nil {
		lines = append(lines, m[1])
	}
	return strings.Join(textutil.Unique(append([]string{n.Status}, append(lines, section(n.Body, "status"))...)), "\n")
}

func (d *document) adaptRecord() {
	n := d.note
	n.Type = vault.Decision
	if m := recordName().FindStringSubmatch(stem(d.file)); m != nil {
		d.record, _ = strconv.Atoi(m[1])
		n.Aliases = append(n.Aliases, fmt.Sprintf("ADR-%04d", d.record))
	}
	n.Title = cmp.Or(recordTitle().ReplaceAllString(n.Title, ""), n.Title)
	n.Description = cmp.Or(n.Description, outcome(n.Body))

	status := standing(n)
	d.relations = append(strings.Split(status, "\n"), supersedeLine().FindAllString(preamble(n.Body)+"\n"+section(n.Body, "links", "more information"), -1)...)
	// A status section may be a history, in which the last word holds.
	for line := range strings.Lines(status) {
		m := supersession().FindStringSubmatch(line)
		switch word := strings.ToLower(statusWord().FindString(line)); {
		case m != nil && m[1] != "":
			n.Status = "amended"
		case word == "superceded" || m != nil && isPassive(m[2]):
			n.Status = "superseded"
		case word != "" && !n.Retired():
			n.Status = word
		}
	}
	if n.Retired() {
		n.Status = strings.ToLower(cmp.Or(statusWord().FindString(n.Status), n.Status))
	}
}

// outcome returns the sentence in which a record says what was decided.
func outcome(body string) string {
	prose, items := passages(section(body, "decision outcome", "decision"))
	if len(prose) == 0 {
		return ""
	}
	sentence := sentences(prose[0])[0]
	// "…, because" and "We will:" go on in a list.
	if len(items) > 0 && (strings.HasSuffix(sentence, "because") || strings.HasSuffix(sentence, ":")) {
		sentence += " " + strings.Join(items, "; ")
	}
	return describe(madrFiller().ReplaceAllString(sentence, ""))
}

func isPassive(verb string) bool {
	return strings.HasSuffix(strings.ToLower(verb), "by")
}

// supersede fills in which notes each one replaces, whichever of the two says
// so, and adds their own ancestors.
func (l *linker) supersede() {
	parents := map[*document][]*document{}
	for _, d := range l.documents {
		for _, key := range []string{"superseded_by", "superseded-by", "supersededBy", "superseded by"} {
			for _, successor := range vault.Strings(d.note.Properties[key]) {
				d.relations, d.note.Status = append(d.relations, "superseded by "+successor), "superseded"
			}
			delete(d.note.Properties, key)
		}
		// What names no imported file may be the id of a note in the vault.
		d.note.Supersedes = slices.DeleteFunc(d.note.Supersedes, func(reference string) bool {
			named := l.mentioned(d, reference)
			parents[d] = append(parents[d], named...)
			return len(named) > 0
		})
		for _, line := range d.relations {
			m := supersession().FindStringSubmatch(line)
			if m == nil || m[1] != "" {
				continue
			}
			for _, other := range l.mentioned(d, m[3]) {
				if isPassive(m[2]) {
					parents[other] = append(parents[other], d)
				} else {
					parents[d] = append(parents[d], other)
				}
			}
		}
	}
	for _, d := range l.documents {
		// A record that was never adopted has replaced nothing.
		if slices.Contains([]string{"proposed", "draft", "rejected"}, d.note.Status) {
			continue
		}
		seen := map[*document]bool{d: true}
		for queue := slices.Clone(parents[d]); len(queue) > 0; queue = queue[1:] {
			if ancestor := queue[0]; !seen[ancestor] {
				seen[ancestor] = true
				d.note.Supersedes = append(d.note.Supersedes, ancestor.note.ID)
				queue = append(queue, parents[ancestor]...)
			}
		}
	}
}

// mentioned returns the documents that text names: by links, by a name, or by
// the numbers of records in the same folder.
func (l *linker) mentioned(from *document, text string) []*document {
	references := linkInText().FindAllString(text, -1)
	var named []*document
	for _, reference := range references {
		named = append(named, l.byReference(from, reference))
	}
	if named = slices.DeleteFunc(named, func(d *document) bool { return d == nil }); len(named) > 0 {
		return named
	}
	if d := l.byReference(from, strings.TrimRight(text, ". |")); d != nil {
		return []*document{d}
	}
	// "ADR-3 and ADR-4 on 2026-01-05" names two records.
	list, _, _ := strings.Cut(strings.ReplaceAll(text, " (", " on "), " on ")
	for _, m := range recordNumber().FindAllStringSubmatch(list, -1) {
		number, _ := strconv.Atoi(m[1])
		if d := l.records[recordKey{filepath.Dir(from.file), number}]; d != nil {
			named = append(named, d)
		}
	}
	return named
}
