package viewer

import (
	"net/http"
	"time"

	"memvault/vault"
)

// kinShown is how many of a decision's successors and predecessors the log names.
const kinShown = 2

type month struct {
	Date    time.Time
	Entries []entry
}

func decisionsPage(b *browser, r *http.Request) (page, error) {
	var decisions selection
	decisions.Types = []string{vault.Decision}
	notes, p, err := onePage(b, r, decisions, pageSize)
	var months []*month
	for _, n := range notes {
		if date := startOfMonth(n.Created); len(months) == 0 || !months[len(months)-1].Date.Equal(date) {
			months = append(months, &month{Date: date})
		}
		e := newEntry(n)
		e.Successors, e.Predecessors = b.Named(n.SupersededBy, kinShown), b.Predecessors(n.Note, kinShown)
		m := months[len(months)-1]
		m.Entries = append(m.Entries, e)
	}
	return page{Title: "Decisions", template: "decisions", Content: struct {
		Months []*month
		Pager  pager
	}{months, p}}, err
}

func startOfMonth(t time.Time) time.Time {
	return time.Date(t.Year(), t.Month(), 1, 0, 0, 0, 0, time.UTC)
}
