package importer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"memvault/internal/config"
	"memvault/internal/redact"
	"memvault/internal/textutil"
	"memvault/templates"
	"memvault/vault"
)

const claudeMemSource = "import/claude-mem"

// maxTitle bounds the titles that we make up. A title that the source has is kept whole.
const maxTitle = 100

// ClaudeMem imports one project from claude-mem.
type ClaudeMem struct {
	// Projects are the names that the project may have; the first one that
	// the source knows is taken.
	Projects []string
	// Root is the top of the work tree, where the notes' files are looked for.
	Root string
	// Keep is a value of capture.keep, and sorts the notes as live capture would.
	Keep string
	// Labels are the headings of a summary.
	Labels templates.Labels
}

// Read imports a database or a JSON export, and never writes to it.
func (c ClaudeMem) Read(path string) (*Batch, error) {
	batch := &Batch{}
	rows, err := c.readProject(path, batch)
	if err != nil {
		return nil, err
	}
	sessions := map[string]row{}
	for _, r := range rows[sessionTable] {
		sessions[r.session()] = r
	}
	for range rows[promptTable] {
		batch.skip("raw prompts")
	}
	turns := map[string]turnVerdict{}
	for _, r := range rows[observationTable] {
		turns[r.turn()] = max(turns[r.turn()], verdictOn(r))
		if r.kind() == "sensitive" {
			batch.skip("marked sensitive")
			continue
		}
		c.add(batch, c.observation(r), r, sessions[r.session()], verdictOn(r))
	}
	for _, r := range rows[summaryTable] {
		c.add(batch, c.summary(r), r, sessions[r.session()], turns[r.turn()])
	}
	batch.sortByAge()
	return batch, nil
}

// readProject returns the project's rows, by table.
func (c ClaudeMem) readProject(path string, batch *Batch) (map[table][]row, error) {
	rows := map[string]map[table][]row{}
	notes, total := map[string]int{}, 0
	owners := map[string]string{} // a prompt names its session, not its project
	err := readClaudeMem(path, func(t table, r row) {
		if r == nil {
			batch.skip("unreadable")
			return
		}
		project := r.text("project")
		switch t {
		case sessionTable:
			owners[r["id"]], owners[r.agentSession()] = project, project
		case promptTable:
			project = cmp.Or(project, owners[cmp.Or(r["session_db_id"], r.agentSession())])
		default:
			notes[project]++
			total++
		}
		for _, name := range c.Projects {
			if belongs(project, name) || belongs(r["merged_into_project"], name) {
				if rows[name] == nil {
					rows[name] = map[table][]row{}
				}
				rows[name][t] = append(rows[name][t], r)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	for _, name := range c.Projects {
		if ours := rows[name]; ours != nil {
			for range total - len(ours[observationTable]) - len(ours[summaryTable]) {
				batch.skip("of other projects")
			}
			return ours, nil
		}
	}
	if len(notes) == 0 {
		return nil, nil
	}
	var known []string
	for _, name := range slices.Sorted(maps.Keys(notes)) {
		known = append(known, fmt.Sprintf("%s (%d)", name, notes[name]))
	}
	return nil, fmt.Errorf("%s has no project %q; choose one with --project: %s", path, c.Projects[0], strings.Join(known, ", "))
}

// belongs reports whether project is name or one of its worktrees.
func belongs(project, name string) bool {
	parent, _, _ := strings.Cut(project, "/")
	return project != "" && (strings.EqualFold(project, name) || strings.EqualFold(parent, name))
}

// add gives n what observations and summaries have in common.
func (c ClaudeMem) add(batch *Batch, n *vault.Note, r, session row, verdict turnVerdict) {
	n.Created = r.created()
	switch {
	case r["id"] == "" || n.Created.IsZero():
		batch.skip("unreadable")
		return
	case n.Title == "":
		batch.skip("empty")
		return
	}
	alias := "#" + r["id"]
	if n.Type == vault.Summary {
		alias = "#S" + r["id"]
	}
	// Row ids count up from 1 on every machine; the time tells teammates' apart.
	n.ID = vault.DeriveID(claudeMemSource, alias, fmt.Sprint(n.Created.UnixMilli()))
	n.Aliases = []string{alias}
	n.Source = claudeMemSource
	if id := cmp.Or(session.agentSession(), r.session()); id != "" {
		n.Session = vault.DeriveID(claudeMemSource, id)
	}
	for _, file := range slices.Concat(r.list("files_modified"), r.list("files_edited"), r.list("files_read")) {
		n.Files = append(n.Files, repoPath(file, r["project"], c.Root))
	}
	n.Files = textutil.Unique(n.Files)
	// A model wrote it from whatever the session showed.
	if redact.HasPersonalData(paragraphs(n.Title, n.Description, n.Body)) {
		n.Redact(&redact.Session{Personal: true})
	}
	shared := c.Keep == config.KeepAuto && verdict == worthSharing || c.Keep == config.KeepAlways && verdict != confidential
	if !shared {
		n.Name = vault.FileName(n, true)
	}
	batch.Notes = append(batch.Notes, n)
}

func (c ClaudeMem) observation(r row) *vault.Note {
	story := textutil.Unique([]string{r.text("narrative"), r.text("text")})
	n := &vault.Note{
		Type:        cmp.Or(r.kind(), vault.Untyped),
		Title:       textutil.OneLine(r["title"]),
		Description: textutil.OneLine(r["subtitle"]),
		Tags:        tags(r.list("concepts")),
		Body:        paragraphs(append(story, textutil.Bullets(r.list("facts")))...),
	}
	if n.Title == "" {
		n.Title, n.Description = cmp.Or(n.Description, firstSentence(n.Body)), ""
	}
	return n
}

func (c ClaudeMem) summary(r row) *vault.Note {
	p := vault.Progress{
		Request: r.text("request"), Investigated: r.text("investigated"), Learned: r.text("learned"),
		Completed: r.text("completed"), NextSteps: r.text("next_steps"), Notes: r.text("notes"),
	}
	n := &vault.Note{
		Type:  vault.Summary,
		Title: firstSentence(cmp.Or(p.Request, p.Completed, p.Learned, p.Investigated, p.NextSteps, p.Notes)),
		Body:  vault.SummaryBody(p, c.Labels),
	}
	if p.Request != "" {
		n.Description = firstSentence(p.Completed)
	}
	return n
}

// A turnVerdict says where live capture would put a note. A summary follows
// the highest verdict on the observations of its turn.
type turnVerdict int

const (
	routine turnVerdict = iota
	worthSharing
	confidential
)

func verdictOn(r row) turnVerdict {
	kind := r.kind()
	if kind == "sensitive" || strings.HasPrefix(kind, "security") {
		return confidential
	}
	story := cmp.Or(r.text("narrative"), r.text("text"))
	if strings.Contains(strings.ToLower(story), "<private") {
		return confidential
	}
	// claude-mem files a discovery for nearly every file that is read, and a
	// change for every edit. Its concepts tell which of them found something out.
	insight := slices.ContainsFunc(r.list("concepts"), func(concept string) bool {
		return slices.Contains([]string{"gotcha", "problem-solution", "trade-off", "why-it-exists"}, concept)
	})
	byHand := strings.HasPrefix(r.session(), "manual-")
	if story != "" && (insight || byHand || kind == vault.Decision || kind == vault.Bugfix || kind == vault.Feature) {
		return worthSharing
	}
	return routine
}
