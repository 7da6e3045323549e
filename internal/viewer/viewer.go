// Package viewer serves a vault as web pages, to its user only.
//
// Every page is rendered here and has an address of its own. The scripts in
// static/ fetch a page again when the reader types or the vault changes, and
// post what the reader does to /do.
package viewer

import (
	"bytes"
	"embed"
	"errors"
	"html/template"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"sync"

	"memvault/index"
	"memvault/internal/memory"
)

//go:embed pages static
var files embed.FS

// A Viewer is the handler of every page.
type Viewer struct {
	http.Handler
	library   *Library
	templates func() map[string]*template.Template
	history   history
}

// A page is a template and what to fill it with.
type page struct {
	Title    string
	Content  any
	template string
}

// A view makes the page that a request asks for.
type view func(*browser, *http.Request) (page, error)

type section struct {
	Path, Name string
}

func sections() []section {
	return []section{
		{"/", "Timeline"}, {"/decisions", "Decisions"}, {"/graph", "Graph"}, {"/activity", "Activity"},
		{"/attention", "Attention"}, {"/context", "Context"}, {"/inbox", "Inbox"}, {"/sessions", "Sessions"},
	}
}

// New returns a viewer of a library, for those who have the token.
func New(library *Library, token string) *Viewer {
	v := &Viewer{library: library, templates: sync.OnceValue(parseTemplates)}
	mux := http.NewServeMux()
	for pattern, show := range map[string]view{
		"/{$}":             timelinePage,
		"/decisions":       decisionsPage,
		"/graph":           graphPage,
		"/activity":        activityPage,
		"/attention":       attentionPage,
		"/context":         nextPage,
		"/inbox":           inboxPage,
		"/sessions":        sessionsPage,
		"/session/{id...}": sessionPage,
		"/search":          searchPage,
		"/file":            filePage,
		"/note/{id...}":    notePage,
		"/history/{id...}": historyPage,
		"/":                func(*browser, *http.Request) (page, error) { return page{}, errNoPage },
	} {
		mux.Handle("GET "+pattern, v.serve(show))
	}
	mux.HandleFunc("GET /events", v.serveEvents)
	mux.HandleFunc("GET /picture/{name...}", v.servePicture)
	mux.HandleFunc("GET /static/", serveStatic)
	if !library.ReadOnly {
		mux.Handle("GET /edit", v.serve(editPage))
		mux.Handle("GET /supersede", v.serve(supersedePage))
		mux.Handle("GET /token", giveOwner(token))
		mux.Handle("POST /do", fromOwnPage(token, http.HandlerFunc(v.serveAction)))
	}
	v.Handler = guard(login(token, mux))
	return v
}

func parseTemplates() map[string]*template.Template {
	layout := template.Must(template.New("").Funcs(templateFuncs()).ParseFS(files, "pages/layout.html", "pages/parts.html"))
	names, _ := fs.Glob(files, "pages/*.html")
	parsed := map[string]*template.Template{}
	for _, name := range names {
		parsed[strings.TrimSuffix(path.Base(name), ".html")] = template.Must(template.Must(layout.Clone()).ParseFS(files, name))
	}
	return parsed
}

// A frame is a page with what surrounds it.
type frame struct {
	page
	Project, Version, Path, Query, Theme string
	Sections                             []section
	// Verbs are what the reader can do. A read-only viewer has none.
	Verbs []verb
}

func (v *Viewer) serve(show view) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		f := frame{Path: r.URL.Path, Query: r.URL.Query().Get("q"), Sections: sections()}
		if !v.library.ReadOnly {
			f.Verbs = verbs()
		}
		if cookie, err := r.Cookie("memvault-theme"); err == nil {
			f.Theme = cookie.Value
		}
		status := http.StatusOK
		freshness := index.Stat
		if f.Path == "/context" {
			freshness = index.Hook // recall looks at every file itself
		}
		err := v.library.browse(r.Context(), freshness, func(b *browser) (err error) {
			f.Project, f.Version = b.view.Project(), b.Version(f.Path)
			if b.broken != nil && f.Path != "/attention" && f.Path != "/edit" {
				return b.broken // as every command but `check` does
			}
			f.page, err = show(b, r)
			return err
		})
		if err != nil {
			status, f.page = errorPage(err)
		}
		var out bytes.Buffer
		if err := v.templates()[f.template].ExecuteTemplate(&out, "layout", f); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Cache-Control", "no-store") // notes may be private, or encrypted on disk
		w.WriteHeader(status)
		_, _ = out.WriteTo(w)
	}
}

var errNoPage = errors.New("the address may be mistyped")

// A badRequest is a mistake in an address.
type badRequest struct {
	error
}

func errorPage(err error) (int, page) {
	status, heading := http.StatusInternalServerError, "The vault cannot be read"
	switch {
	case errors.Is(err, errNoPage):
		status, heading = http.StatusNotFound, "There is no such page"
	case errors.As(err, new(*memory.NotFoundError)):
		status, heading = http.StatusNotFound, "There is no such note"
	case errors.As(err, new(*memory.AmbiguousError)):
		status, heading = http.StatusConflict, "Which note?"
	case errors.As(err, new(badRequest)):
		status, heading = http.StatusBadRequest, "That cannot be shown"
	}
	return status, page{Title: heading, template: "error", Content: struct{ Heading, Reason string }{heading, err.Error()}}
}
