package mcp

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"memvault/index"
	"memvault/internal/memory"
	"memvault/internal/recall"
	"memvault/internal/textutil"
	"memvault/vault"
)

const (
	maxRows = 200
	// maxRowTokens keeps the first layer cheap, however long a title is.
	maxRowTokens = 38
	noMatch      = "No note matches."
)

func readTools() []tool {
	return []tool{{
		name:        "search",
		description: "List or filter memory notes: id, title and snippet.",
		params: []param{
			{name: "query", kind: text},
			{name: "limit", kind: number},
			{name: "offset", kind: number},
			{name: "type", kind: text, description: "observations, sessions, or types such as decision,bugfix"},
			{name: "obs_type", kind: text},
			{name: "dateStart", kind: text},
			{name: "dateEnd", kind: text},
			{name: "orderBy", kind: text, description: "date_desc or date_asc"},
		},
		run: with(search),
	}, {
		name:        "timeline",
		description: "Notes in date order, around an anchor id or a query, or the latest.",
		params: []param{
			{name: "anchor", kind: text},
			{name: "query", kind: text},
			{name: "depth_before", kind: number},
			{name: "depth_after", kind: number},
		},
		run: with(timeline),
	}, {
		name:        "get_observations",
		description: "Read whole notes by id.",
		params:      []param{{name: "ids", kind: textList, required: true}},
		run:         with(getObservations),
	}, {
		name:        "mem_query",
		description: "Ask memory a question: the best notes, whole. Start here.",
		params: []param{
			{name: "query", kind: text, required: true},
			{name: "max_tokens", kind: number},
		},
		run: with(memQuery),
	}}
}

type searchArgs struct {
	Query, DateStart, DateEnd, OrderBy, PlatformSource string
	Limit, Offset                                      json.Number
	Type                                               list
	ObsType                                            list `json:"obs_type"`
}

func search(c call, args searchArgs) (_ string, err error) {
	q := memory.Query{Text: args.Query, Limit: count(args.Limit, 0, maxRows), Offset: count(args.Offset, 0, math.MaxInt32)}
	for _, date := range []*string{&args.DateStart, &args.DateEnd} {
		if *date == "0" { // no bound, in claude-mem's epoch milliseconds
			*date = ""
		}
	}
	if q.Since, q.Until, err = memory.Period(args.DateStart, args.DateEnd); err != nil {
		return "", err
	}
	q.Agent, q.Types = args.PlatformSource, args.ObsType
	for _, kind := range args.Type {
		switch strings.ToLower(kind) {
		case "observations":
			q.ExceptTypes = []string{vault.Summary}
		case "sessions", "prompts": // a summary's Request is all that is kept of a prompt
			q.Types = append(q.Types, vault.Summary)
		default:
			q.Types = append(q.Types, kind)
		}
	}
	switch args.OrderBy {
	case "date_desc":
		q.Order = memory.NewestFirst
	case "date_asc":
		q.Order = memory.OldestFirst
	}
	q.Snippets = true
	notes, err := c.view.Search(q)
	return c.rowsMatching(notes, args.Query), err
}

type timelineArgs struct {
	Anchor list
	Query  string
	Before json.Number `json:"depth_before"`
	After  json.Number `json:"depth_after"`
}

func timeline(c call, args timelineArgs) (string, error) {
	span := memory.Span{Before: count(args.Before, memory.DefaultDepth, maxRows), After: count(args.After, memory.DefaultDepth, maxRows)}
	switch {
	case len(args.Anchor) > 0:
		span.Anchor = args.Anchor[0]
	case args.Query != "":
		best, err := c.view.Search(memory.Query{Text: args.Query, Limit: 1})
		if len(best) == 0 {
			return noMatch, err
		}
		span.Anchor = best[0].ID
	default:
		span.Before = max(count(args.Before, memory.DefaultLimit, maxRows), 1)
	}
	notes, err := c.view.Timeline(span)
	return c.rows(notes), err
}

// getObservations returns the notes that exist even if others do not, since a
// model that asked for ten should not have to ask again.
func getObservations(c call, args struct{ IDs list }) (string, error) {
	if len(args.IDs) > maxRows {
		return "", fmt.Errorf("get_observations reads at most %d notes a call", maxRows)
	}
	var texts []string
	for ids := args.IDs; len(ids) > 0; {
		notes, err := c.view.Show(ids...)
		if missing, ok := errors.AsType[*memory.NotFoundError](err); ok && len(ids) > 1 {
			texts = append(texts, "\n"+err.Error())
			ids = slices.DeleteFunc(ids, func(id string) bool { return id == missing.ID })
			continue
		}
		if err != nil {
			return "", err
		}
		for _, n := range notes {
			texts = append(texts, "\n"+recall.Whole(n, c.env.Labels()))
		}
		return recall.Wrap(c.env.Labels(), texts...), nil
	}
	return "", errors.New("get_observations needs the id of a note; search to find one")
}

type queryArgs struct {
	Query     string
	MaxTokens json.Number `json:"max_tokens"`
}

func memQuery(c call, args queryArgs) (string, error) {
	const best, mostTokens = 5, 20_000
	notes, err := c.view.Search(memory.Query{Text: args.Query, Limit: best, Whole: true})
	if len(notes) == 0 {
		return noMatch, err
	}
	return recall.Within(notes, count(args.MaxTokens, c.env.Config.Recall.MaxMemoryTokens, mostTokens), c.env.Labels()), nil
}

// rows returns one short line a note.
func (c call) rows(notes []*memory.Result) string {
	return c.rowsMatching(notes, "")
}

// rowsMatching is rows with each note's snippet, as far as its title leaves room.
func (c call) rowsMatching(notes []*memory.Result, query string) string {
	const leastTitle, leastSnippet = 10, 10
	if len(notes) == 0 {
		return noMatch
	}
	matcher := index.NewMatcher(query)
	lines := make([]string, len(notes))
	for i, n := range notes {
		start, marks := n.ID+" "+n.Created.Format(time.DateOnly)+" "+n.Type+" ", ""
		if all := recall.Marks(n, c.env.Labels()); len(all) > 0 {
			marks = " [" + strings.Join(all, "; ") + "]"
		}
		room := maxRowTokens - textutil.Tokens(start+marks)
		if n.Snippet != "" {
			room -= leastSnippet
		}
		lines[i] = start + textutil.ClipTokens(n.Title, max(room, leastTitle)) + marks
		if left := maxRowTokens - textutil.Tokens(lines[i]+" — "); n.Snippet != "" && left >= leastSnippet/2 {
			lines[i] += " — " + aroundMatch(matcher, textutil.OneLine(n.Snippet), left)
		}
	}
	return strings.Join(lines, "\n")
}

// aroundMatch shortens a snippet, from its start too if its first match would be lost.
func aroundMatch(matcher *index.Matcher, snippet string, tokens int) string {
	ranges := matcher.Ranges(snippet)
	if textutil.Tokens(snippet) > tokens && len(ranges) > 0 && textutil.Tokens(snippet[:ranges[0][1]]) > tokens/2 {
		before := strings.TrimRight(snippet[:ranges[0][0]], " ")
		snippet = "…" + snippet[strings.LastIndexByte(before, ' ')+1:]
	}
	return textutil.ClipTokens(snippet, tokens)
}
