package viewer

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"memvault/index"
	"memvault/internal/markdown"
	"memvault/internal/memory"
	"memvault/internal/textutil"
	"memvault/vault"
)

const (
	hitsShown = 20
	// mostChoices is how many of the commonest values a filter suggests.
	mostChoices = 100
	// longestRead is how far into a note a snippet is looked for, in bytes.
	longestRead = 32 << 10
)

type results struct {
	Text, Problem string
	// Graph is the address of the same notes as a graph.
	Graph   string
	Fields  []field
	Entries []entry
	Pager   pager
}

// A field is one filter of the form. Its Control is select, text, date or hidden.
type field struct {
	Name, Label, Control, Value string
	Choices                     []string
	// Without is the address of the same search without this filter.
	Without string
}

func searchPage(b *browser, r *http.Request) (page, error) {
	parameters := r.URL.Query()
	found := &results{Text: strings.TrimSpace(parameters.Get("q")), Fields: filterFields(b, r.URL)}
	found.Graph = withParameter(&url.URL{Path: "/graph", RawQuery: r.URL.RawQuery}, "page", "")
	p := page{Title: cmp.Or(textutil.Clip(found.Text, 80), "Search"), template: "search", Content: found}
	s, err := selectionOf(b, parameters)
	if err != nil {
		found.Problem = "Check the search: " + err.Error() + "."
		return p, nil //nolint:nilerr // the page shows it and keeps the form, since a date may be half typed
	}
	s.Whole = found.Text != ""
	var notes []*memory.Result
	notes, found.Pager, err = onePage(b, r, s, hitsShown)
	matcher := index.NewMatcher(s.Text)
	for _, n := range notes {
		found.Entries = append(found.Entries, newHit(n, matcher))
	}
	return p, err
}

// newHit shows where a note matches, if its title and description do not.
func newHit(n *memory.Result, matcher *index.Matcher) entry {
	e := newEntry(n)
	title, gist := textutil.Clip(n.Title, longestLine), textutil.Clip(n.Description, longestLine)
	if gist == "" || len(matcher.Words(title+" "+gist)) == 0 {
		gist = cmp.Or(matcher.Snippet(markdown.Plain([]byte(textutil.Clip(n.Body, longestRead)), n.Title)), gist)
	}
	e.Heading, e.Gist = inline(title, matcher.Ranges(title)), inline(gist, matcher.Ranges(gist))
	return e
}

// selectionOf reads the query and the filters in an address.
func selectionOf(b *browser, parameters url.Values) (s selection, err error) {
	get := func(name string) string { return strings.TrimSpace(parameters.Get(name)) }
	list := func(value string) []string { return textutil.Unique([]string{value}) }
	if len(parameters.Get("q")) > memory.MaxQuerySize {
		return s, memory.ErrQueryTooLong
	}
	s.Text = b.view.Notes().Complete(parameters.Get("q"))
	s.Types, s.Tags, s.Files = list(get("type")), list(get("tag")), list(vault.CleanPath(get("file")))
	s.Author, s.Agent, s.Session = get("author"), get("agent"), get("session")
	s.Trust, s.Code = strings.ToLower(get("trust")), strings.ToLower(get("code"))
	if s.Trust != "" && !slices.Contains(trustLevels(), s.Trust) {
		return s, fmt.Errorf("trust is one of %s", strings.Join(trustLevels(), ", "))
	}
	if s.Code != "" && !slices.Contains(codeStates(), s.Code) {
		return s, fmt.Errorf("code is one of %s", strings.Join(codeStates(), ", "))
	}
	s.Since, s.Until, err = memory.Period(get("since"), get("until"))
	return s, err
}

func trustLevels() []string {
	return []string{vault.TrustMerged, vault.TrustBranch, vault.TrustDraft, vault.TrustInbox}
}

func codeStates() []string {
	return []string{vault.CodeCurrent, vault.CodeChanged, vault.CodeGone, codeStale}
}

func filterFields(b *browser, address *url.URL) []field {
	choices := func(of index.Field) (values []string) {
		for _, tally := range b.Commonest(of, mostChoices) {
			values = append(values, tally.Value)
		}
		return values
	}
	fields := []field{
		{Name: "type", Label: "Type", Control: "select", Choices: choices(index.FieldType)},
		{Name: "tag", Label: "Tag", Control: "text", Choices: choices(index.FieldTag)},
		{Name: "file", Label: "File or folder", Control: "text", Choices: choices(index.FieldFile)},
		{Name: "author", Label: "Author", Control: "select", Choices: choices(index.FieldAuthor)},
		{Name: "agent", Label: "Agent", Control: "select", Choices: choices(index.FieldAgent)},
		{Name: "trust", Label: "Trust", Control: "select", Choices: trustLevels()},
		{Name: "since", Label: "From", Control: "date"},
		{Name: "until", Label: "To", Control: "date"},
		{Name: "code", Label: "Code", Control: "select", Choices: codeStates()},
		{Name: "session", Label: "Session", Control: "hidden"},
	}
	parameters := address.Query()
	for i := range fields {
		f := &fields[i]
		f.Value, f.Without = parameters.Get(f.Name), withParameter(address, f.Name, "")
		f.Choices = textutil.Unique(append(f.Choices, f.Value))
	}
	return fields
}
