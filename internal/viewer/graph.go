package viewer

import (
	"cmp"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"memvault/internal/memory"
	"memvault/internal/textutil"
	"memvault/vault"
)

// More than these would be a tangle that tells nothing.
const (
	graphNotes   = 40
	graphFiles   = 20
	longestLabel = 38
)

const fileType = "file"

type graph struct {
	// Centre is the note whose surroundings are shown, if any.
	Centre *memory.Result
	Shown  string
	Types  []string
	Nodes  []node
	Edges  []edge
}

type node struct {
	Type, Label, Title, Address string
}

// An edge joins two nodes, by their places in the list.
type edge struct {
	From, To int
	ToFile   bool
}

func graphPage(b *browser, r *http.Request) (page, error) {
	g := &graph{}
	notes, err := g.choose(b, r.URL.Query())
	if err != nil {
		return page{}, err
	}
	slices.SortStableFunc(notes, func(a, b *memory.Result) int { return cmp.Compare(rank(a), rank(b)) })
	for _, n := range notes {
		g.Nodes = append(g.Nodes, node{n.Type, label(titleAmong(n, notes)), n.Title, noteAddress(n.ID)})
	}
	g.linkNotes(notes)
	g.addFiles(notes)
	for _, n := range g.Nodes {
		g.Types = append(g.Types, n.Type)
	}
	g.Types = textutil.Unique(g.Types)
	return page{Title: "Graph", template: "graph", Content: g}, nil
}

// choose returns the notes around one, or else those that a search would list.
func (g *graph) choose(b *browser, parameters url.Values) ([]*memory.Result, error) {
	if id := parameters.Get("note"); id != "" {
		notes, err := b.Around(id, graphNotes)
		if err == nil {
			g.Centre = notes[0]
		}
		return notes, err
	}
	s, err := selectionOf(b, parameters)
	if err != nil {
		return nil, badRequest{err}
	}
	s.Limit = graphNotes
	notes := b.Select(s)
	g.Shown = "the " + count(len(notes), "latest note")
	if len(parameters) > 0 {
		g.Shown = count(len(notes), "matching note")
	}
	return notes, nil
}

// rank orders the legend, and the nodes for a reader who tabs through them.
func rank(n *memory.Result) int {
	return slices.IndexFunc(append(vault.Types(), n.Type), func(name string) bool { return name == n.Type })
}

// label shortens a title, between words if it has any.
func label(title string) string {
	short := textutil.Clip(strings.ReplaceAll(title, "`", ""), longestLabel)
	if space := strings.LastIndexByte(short, ' '); strings.HasSuffix(short, "…") && space > longestLabel/2 {
		return short[:space] + "…"
	}
	return short
}

func (g *graph) linkNotes(notes []*memory.Result) {
	byKey := map[string]int{}
	for i, n := range notes {
		for _, key := range append(n.Keys(), vault.LinkKey(n.Title)) {
			byKey[key] = i
		}
	}
	for from, n := range notes {
		for _, reference := range slices.Concat(n.Targets, n.Supersedes, []string{n.Session}) {
			to, shown := byKey[vault.LinkKey(reference)]
			if e := (edge{From: min(from, to), To: max(from, to)}); shown && to != from && !slices.Contains(g.Edges, e) {
				g.Edges = append(g.Edges, e)
			}
		}
	}
}

// addFiles adds the files that most of the notes are about.
func (g *graph) addFiles(notes []*memory.Result) {
	var files []string
	citing := map[string][]int{}
	for i, n := range notes {
		for _, file := range n.Files {
			files, citing[file] = append(files, file), append(citing[file], i)
		}
	}
	files = textutil.Unique(files)
	slices.SortStableFunc(files, func(a, b string) int { return len(citing[b]) - len(citing[a]) })
	for _, file := range files[:min(len(files), graphFiles)] {
		for _, from := range citing[file] {
			g.Edges = append(g.Edges, edge{from, len(g.Nodes), true})
		}
		g.Nodes = append(g.Nodes, node{fileType, label(path.Base(file)), file, searchAddress("file", file)})
	}
}
