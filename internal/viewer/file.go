package viewer

import (
	"net/http"
	"net/url"
	"slices"

	"memvault/index"
	"memvault/internal/memory"
	"memvault/vault"
)

// filePage shows the decisions that stand on a file or a folder, and then every other note on it.
func filePage(b *browser, r *http.Request) (page, error) {
	typed := r.URL.Query().Get("path")
	if typed == "" {
		return page{}, errNoPage
	}
	s, err := selectionOf(b, url.Values{"file": {typed}})
	if err != nil {
		return page{}, badRequest{err}
	}
	decisions, others := b.standingFirst(slices.Collect(b.Select(s)))
	docs, p, err := paginate(r, others, total{Count: len(others)}, pageSize, index.Doc.ID)
	content := struct {
		Path               string
		Total              int
		Decisions, History []entry
		Pager              pager
	}{Path: typed, Total: len(decisions) + len(others), History: b.withLineage(b.entries("", b.headers(docs))), Pager: p}
	if len(s.Files) > 0 {
		content.Path = s.Files[0]
	}
	if p.Previous == "" {
		content.Decisions = b.withLineage(b.entries("", decisions))
	}
	return page{Title: content.Path, template: "file", Content: content}, err
}

// standingFirst splits off the decisions that stand.
func (b *browser) standingFirst(docs []index.Doc) (decisions []*memory.Result, others []index.Doc) {
	for _, d := range docs {
		if d.Passes(index.Filter{Types: []string{vault.Decision}}) {
			if n := b.view.Header(d); n != nil && stands(n) {
				decisions = append(decisions, n)
				continue
			}
		}
		others = append(others, d)
	}
	return decisions, others
}
