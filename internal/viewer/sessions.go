package viewer

import (
	"net/http"
	"slices"

	"memvault/internal/activity"
)

func sessionsPage(b *browser, r *http.Request) (page, error) {
	const size = 20
	sessions := activity.Sessions(b.view, activity.Query{Limit: pageNumber(r) * size})
	all := total{Count: len(b.env.State.ActivityFiles())}
	sessions, p, err := paginate(r, sessions, all, size, func(s activity.Session) string { return s.ID })
	return page{Title: "Sessions", template: "sessions", Content: struct {
		Sessions []activity.Session
		Pager    pager
	}{sessions, p}}, err
}

func sessionPage(b *browser, r *http.Request) (page, error) {
	id := r.PathValue("id")
	sessions := activity.Sessions(b.view, activity.Query{ID: id})
	if len(sessions) == 0 || id == "" {
		return page{}, errNoPage
	}
	exact := slices.IndexFunc(sessions, func(s activity.Session) bool { return s.ID == id })
	return page{Title: "Session", template: "session", Content: sessions[max(exact, 0)]}, nil
}

// told counts the notes that a session was given.
func told(s activity.Session) (notes int) {
	for _, injection := range s.Injections {
		notes += len(injection.Notes)
	}
	return notes
}
