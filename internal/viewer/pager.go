package viewer

import (
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"memvault/index"
)

const (
	pageSize = 40
	// mostStretched is how many pages' worth a page may grow to while it is open.
	mostStretched = 5
	// throughHeader names the last note of an open page, which new notes must not push off it.
	throughHeader = "Memvault-Through"
)

// A total is how many things a list has.
type total struct {
	Count  int
	OrMore bool
}

// Of words it: "12 notes".
func (t total) Of(noun string) string {
	if t.OrMore {
		return "more than " + count(t.Count, noun)
	}
	return count(t.Count, noun)
}

// A pager is where a page is in its list.
type pager struct {
	Total total
	// First and Last count from 1.
	First, Last int
	// Previous and Next are the addresses of the pages on either side, where there are any.
	Previous, Next string
}

func pageNumber(r *http.Request) int {
	const lastPage = 1 << 20
	number, _ := strconv.Atoi(r.URL.Query().Get("page"))
	return min(max(number, 1), lastPage)
}

// paginate returns the page of a list that the request asks for. The items are
// the start of the list, up to that page and a few beyond.
func paginate[T any](r *http.Request, items []T, all total, size int, id func(T) string) ([]T, pager, error) {
	number := pageNumber(r)
	offset := (number - 1) * size
	if offset >= len(items) && number > 1 {
		return nil, pager{}, errNoPage
	}
	items = items[offset:min(len(items), offset+mostStretched*size)]
	length := min(size, len(items))
	if through, _ := url.PathUnescape(r.Header.Get(throughHeader)); through != "" {
		length = max(length, 1+slices.IndexFunc(items, func(item T) bool { return id(item) == through }))
	}
	p := pager{Total: all, First: offset + 1, Last: offset + length}
	if number > 1 {
		p.Previous = withParameter(r.URL, "page", strconv.Itoa(number-1))
	}
	if p.Last < all.Count {
		p.Next = withParameter(r.URL, "page", strconv.Itoa(number+1))
	}
	return items[:length], p, nil
}

// onePage returns the page of a selection that the request asks for.
func onePage(b *browser, r *http.Request, s selection, size int) ([]index.Doc, pager, error) {
	docs, all := b.First(s, (pageNumber(r)-1+mostStretched)*size)
	return paginate(r, docs, all, size, index.Doc.ID)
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
