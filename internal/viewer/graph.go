package viewer

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"memvault/index"
	"memvault/internal/anchor"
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

// The kinds of edge, besides fileType.
const (
	linkEdge     = "link"
	replacesEdge = "replaces"
)

type graph struct {
	// Centre is the note whose surroundings are shown, if any.
	Centre *memory.Result
	// Text and File are what the form has.
	Text, File string
	Filtered   bool
	// Notes and Files count the nodes, and the totals what they were chosen from.
	Notes, Files, AllFiles int
	AllNotes               total
	Types                  []string
	Nodes                  []node
	Edges                  []edge
	// names has what each cited file is called now, and subject the file that was asked for.
	names   map[string]string
	subject string
}

type node struct {
	Type, Label, Title, Address string
	Outdated                    bool
}

// An edge joins two nodes, by their places in the list.
type edge struct {
	From, To int
	Kind     string
}

func graphPage(b *browser, r *http.Request) (page, error) {
	parameters := r.URL.Query()
	g := &graph{Text: parameters.Get("q"), File: parameters.Get("file"), names: map[string]string{}}
	notes, err := g.choose(b, parameters)
	if err != nil {
		return page{}, err
	}
	slices.SortStableFunc(notes, func(a, b *memory.Result) int { return cmp.Compare(rank(a), rank(b)) })
	for _, n := range notes {
		e := b.entry("", n)
		g.Nodes = append(g.Nodes, node{n.Type, label(titleAmong(n, notes)), n.Title, e.Address, e.Outdated()})
	}
	g.Notes = len(notes)
	g.linkNotes(notes)
	g.addFiles(b, notes)
	for _, n := range g.Nodes {
		g.Types = append(g.Types, n.Type)
	}
	g.Types = textutil.Unique(g.Types)
	return page{Title: "Graph", template: "graph", Content: g}, nil
}

// choose returns the notes around one, or else those that a search would list.
// Of those that only pass filters, the decisions that stand come first.
func (g *graph) choose(b *browser, parameters url.Values) ([]*memory.Result, error) {
	if id := parameters.Get("note"); id != "" {
		notes, err := b.Around(id, graphNotes+1)
		if err != nil {
			return nil, err
		}
		g.Centre = notes[0]
		g.AllNotes = total{Count: min(len(notes), graphNotes), OrMore: len(notes) > graphNotes}
		return notes[:g.AllNotes.Count], nil
	}
	s, err := selectionOf(b, parameters)
	if err != nil {
		return nil, badRequest{err}
	}
	for name := range parameters {
		g.Filtered = g.Filtered || parameters.Get(name) != ""
	}
	if len(s.Files) > 0 {
		g.subject = s.Files[0]
	}
	var docs []index.Doc
	docs, g.AllNotes = b.First(s, graphNotes)
	if !g.Filtered || strings.TrimSpace(s.Text) != "" {
		return b.headers(docs), nil
	}
	decisions, others := b.standingFirst(slices.Collect(b.Select(s)))
	notes := slices.Concat(decisions, b.headers(others[:min(len(others), graphNotes)]))
	return notes[:min(len(notes), graphNotes)], nil
}

// rank orders the legend, and the nodes for a reader who tabs through them.
func rank(n *memory.Result) int {
	return slices.Index(append(vault.Types(), n.Type), n.Type)
}

// label shortens a title, between words if it has any.
func label(title string) string {
	short := textutil.Clip(strings.ReplaceAll(title, "`", ""), longestLabel)
	if space := strings.LastIndexByte(short, ' '); strings.HasSuffix(short, "…") && space > longestLabel/2 {
		return short[:space] + "…"
	}
	return short
}

// linkNotes draws an arrow from each note to those that it replaces, and a line for any other tie.
func (g *graph) linkNotes(notes []*memory.Result) {
	joined := map[[2]int]bool{}
	join := func(from, to int, kind string) {
		if pair := [2]int{min(from, to), max(from, to)}; from != to && !joined[pair] {
			joined[pair] = true
			g.Edges = append(g.Edges, edge{from, to, kind})
		}
	}
	byKey := map[string]int{}
	for i, n := range notes {
		for _, key := range append(n.Keys(), vault.LinkKey(n.Title)) {
			byKey[key] = i
		}
		for from, successor := range notes {
			if slices.Contains(n.SupersededBy, successor.ID) {
				join(from, i, replacesEdge)
			}
		}
	}
	for from, n := range notes {
		for _, reference := range slices.Concat(n.Targets, n.Supersedes, []string{n.Session}) {
			if to, shown := byKey[vault.LinkKey(reference)]; shown {
				join(from, to, linkEdge)
			}
		}
	}
}

// addFiles adds the file that was asked for, and those that most of the notes are about.
func (g *graph) addFiles(b *browser, notes []*memory.Result) {
	var files []string
	citing := map[string][]int{}
	for i, n := range notes {
		var own []string
		for _, file := range index.FilesOf(n.Note) {
			own = append(own, g.nameToday(b, n, file))
		}
		for _, file := range textutil.Unique(own) {
			files, citing[file] = append(files, file), append(citing[file], i)
		}
	}
	files = textutil.Unique(files)
	weight := func(file string) int {
		if file == g.subject {
			return len(notes) + 1
		}
		return len(citing[file])
	}
	slices.SortStableFunc(files, func(a, b string) int { return weight(b) - weight(a) })
	g.AllFiles, g.Files = len(files), min(len(files), graphFiles)
	files = files[:g.Files]
	for _, file := range files {
		for _, from := range citing[file] {
			g.Edges = append(g.Edges, edge{from, len(g.Nodes), fileType})
		}
		g.Nodes = append(g.Nodes, node{Type: fileType, Label: distinctEnd(file, files), Title: file, Address: fileAddress(file)})
	}
}

func (g *graph) nameToday(b *browser, n *memory.Result, file string) string {
	if n.Foreign {
		return file
	}
	if g.names[file] == "" {
		g.names[file] = cmp.Or(b.view.Git().Locator.Locate(anchor.Anchor{Path: file}, n.Note).Path, file)
	}
	return g.names[file]
}

// distinctEnd returns the shortest end of a path that none of the others has.
func distinctEnd(file string, others []string) string {
	parts := strings.Split(file, "/")
	for i := len(parts) - 1; i > 0; i-- {
		end := strings.Join(parts[i:], "/")
		if !slices.ContainsFunc(others, func(other string) bool { return other != file && strings.HasSuffix("/"+other, "/"+end) }) {
			return end
		}
	}
	return file
}
