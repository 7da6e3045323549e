package viewer

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"

	"memvault/internal/memory"
	"memvault/internal/textutil"
	"memvault/vault"
)

type day struct {
	Date     time.Time
	Sessions []*session
}

// A session is one day's notes of one session, or a note that has none.
type session struct {
	Key             string
	Latest, Summary *memory.Result
	SummaryEntry    entry
	Entries         []entry
	notes           []*memory.Result
}

// Threaded reports whether there is anything to gather under a heading.
func (s *session) Threaded() bool {
	return s.Summary != nil || len(s.Entries) > 1
}

// Heading returns what to call a session that has a summary.
func (s *session) Heading() string {
	return textutil.Clip(titleAmong(s.Summary, s.notes), longestLine/3)
}

// titleAmong returns a note's title, unless it is a summary that is named after
// one of the notes beside it and would only repeat that.
func titleAmong(n *memory.Result, notes []*memory.Result) string {
	if n.Type == vault.Summary && slices.ContainsFunc(notes, func(other *memory.Result) bool {
		return other.Type != vault.Summary && strings.HasPrefix(n.Title, other.Title)
	}) {
		return "Session summary"
	}
	return n.Title
}

func timelinePage(b *browser, r *http.Request) (page, error) {
	docs, p, err := onePage(b, r, selection{}, pageSize)
	var days []*day
	for _, n := range b.headers(docs) {
		if date := n.Created.Truncate(24 * time.Hour); len(days) == 0 || !days[len(days)-1].Date.Equal(date) {
			days = append(days, &day{Date: date})
		}
		days[len(days)-1].add(b.entry("", n))
	}
	return page{Title: "Timeline", template: "timeline", Content: struct {
		Days  []*day
		Pager pager
	}{days, p}}, err
}

func (d *day) add(e entry) {
	n := e.Result
	at := slices.IndexFunc(d.Sessions, func(s *session) bool { return n.Session != "" && s.Latest.Session == n.Session })
	if at < 0 {
		at, d.Sessions = len(d.Sessions), append(d.Sessions, &session{Key: "s" + digest([]any{d.Date, cmp.Or(n.Session, e.Key)}), Latest: n})
	}
	s := d.Sessions[at]
	if n.Type == vault.Summary && s.Summary == nil {
		s.Summary, s.SummaryEntry = n, e
		return
	}
	e.Dated = false
	s.Entries, s.notes = append(s.Entries, e), append(s.notes, n)
}
