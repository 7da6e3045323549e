package viewer

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"memvault/index"
	"memvault/internal/markdown"
	"memvault/internal/textutil"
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
	var docs []index.Doc
	docs, found.Pager, err = onePage(b, r, s, hitsShown)
	matcher := index.NewMatcher(s.Text)
	for _, d := range docs {
		if n := b.view.Header(d); n != nil {
			if found.Text != "" {
				n.Body = b.view.Body(d)
			}
			found.Entries = append(found.Entries, withMatches(b.entry("", n), matcher))
		}
	}
	return p, err
}

// withMatches shows where a note matches, if its title and description do not.
func withMatches(e entry, matcher *index.Matcher) entry {
	n := e.Result
	title, gist := textutil.Clip(n.Title, longestLine), textutil.Clip(n.Description, longestLine)
	if gist == "" || len(matcher.Words(title+" "+gist)) == 0 {
		gist = cmp.Or(matcher.Snippet(markdown.Plain([]byte(textutil.Clip(n.Body, longestRead)), n.Title)), gist)
	}
	e.Heading, e.Gist = inline(title, matcher.Ranges(title)), inline(gist, matcher.Ranges(gist))
	return e
}

// filterFields returns the filters with the given names, or all.
func filterFields(b *browser, address *url.URL, names ...string) []field {
	choices := func(of index.Field) (values []string) {
		for _, tally := range b.Commonest(of, mostChoices) {
			values = append(values, tally.Value)
		}
		return values
	}
	fields := []field{
		{Name: "type", Label: "Type", Control: "select", Choices: choices(index.FieldType)},
		{Name: "tag", Label: "Tags", Control: "text", Choices: choices(index.FieldTag)},
		{Name: "file", Label: "File or folder", Control: "text", Choices: choices(index.FieldFile)},
		{Name: "author", Label: "Author", Control: "select", Choices: choices(index.FieldAuthor)},
		{Name: "agent", Label: "Agent", Control: "select", Choices: choices(index.FieldAgent)},
		{Name: "trust", Label: "Trust", Control: "select", Choices: trustLevels()},
		{Name: "since", Label: "From", Control: "date"},
		{Name: "until", Label: "To", Control: "date"},
		{Name: "code", Label: "Code", Control: "select", Choices: codeStates()},
		{Name: "session", Label: "Session", Control: "hidden"},
		{Name: "keyword", Label: "By words alone", Control: "hidden"},
	}
	fields = slices.DeleteFunc(fields, func(f field) bool { return len(names) > 0 && !slices.Contains(names, f.Name) })
	parameters := address.Query()
	for i := range fields {
		f := &fields[i]
		f.Value, f.Without = strings.Join(parameters[f.Name], ","), withParameter(address, f.Name, "")
		f.Choices = textutil.Unique(append(f.Choices, f.Value))
	}
	return fields
}
