package viewer

import (
	"html/template"
	"net/http"
	"net/url"
	"strconv"

	"memvault/internal/memory"
	"memvault/internal/textutil"
)

const (
	pageSize = 40
	// longestLine is more than the style sheet shows of a title or a description.
	longestLine = 400
)

// An entry is a note as a list shows it.
type entry struct {
	*memory.Result
	Heading, Gist template.HTML
	// Dated is for lists that have no dates in their margin.
	Dated                    bool
	Successors, Predecessors []*memory.Result
}

func newEntry(n *memory.Result) entry {
	return entry{
		Result:  n,
		Heading: inline(textutil.Clip(n.Title, longestLine), nil),
		Gist:    inline(textutil.Clip(n.Description, longestLine), nil),
		Dated:   true,
	}
}

func newEntries(notes []*memory.Result) []entry {
	entries := make([]entry, len(notes))
	for i, n := range notes {
		entries[i] = newEntry(n)
	}
	return entries
}

// Outdated reports whether the note no longer holds.
func (e entry) Outdated() bool {
	return !e.InForce
}

// A pager has the addresses of the pages on either side, where there are any.
type pager struct {
	Previous, Next string
}

// onePage returns the page of a selection that the request asks for.
func onePage(b *browser, r *http.Request, s selection, size int) ([]*memory.Result, pager, error) {
	const lastPage = 1 << 20
	current, _ := strconv.Atoi(r.URL.Query().Get("page"))
	current = min(max(current, 1), lastPage)
	s.Offset, s.Limit = (current-1)*size, size+1
	notes := b.Select(s)
	var p pager
	if current > 1 {
		p.Previous = withParameter(r.URL, "page", strconv.Itoa(current-1))
	}
	if len(notes) > size {
		notes, p.Next = notes[:size], withParameter(r.URL, "page", strconv.Itoa(current+1))
	} else if len(notes) == 0 && current > 1 {
		return nil, p, errNoPage
	}
	return notes, p, nil
}

// withParameter returns an address like u, on its first page, with one
// parameter set, or with a value of "" removed.
func withParameter(u *url.URL, name, value string) string {
	parameters := u.Query()
	parameters.Del("page")
	parameters.Del(name)
	if value != "" {
		parameters.Set(name, value)
	}
	return (&url.URL{Path: u.Path, RawQuery: parameters.Encode()}).String()
}
