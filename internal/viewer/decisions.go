package viewer

import (
	"net/http"
	"time"

	"memvault/vault"
)

type month struct {
	Date    time.Time
	Entries []entry
}

func decisionsPage(b *browser, r *http.Request) (page, error) {
	var decisions selection
	decisions.Types = []string{vault.Decision}
	docs, p, err := onePage(b, r, decisions, pageSize)
	var months []*month
	for _, e := range b.withLineage(b.entries("", b.headers(docs))) {
		if date := startOfMonth(e.Created); len(months) == 0 || !months[len(months)-1].Date.Equal(date) {
			months = append(months, &month{Date: date})
		}
		m := months[len(months)-1]
		m.Entries = append(m.Entries, e)
	}
	var merged []entry
	if p.Previous == "" {
		merged = b.withLineage(b.entries("merged", b.view.BranchContext().Merged))
	}
	return page{Title: "Decisions", template: "decisions", Content: struct {
		Merged []entry
		Months []*month
		Pager  pager
	}{merged, months, p}}, err
}

func startOfMonth(t time.Time) time.Time {
	return time.Date(t.Year(), t.Month(), 1, 0, 0, 0, 0, time.UTC)
}
