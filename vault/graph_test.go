package vault

import (
	"slices"
	"strings"
	"testing"
)

// notesOf reads notes of the form "id>superseded,superseded:status".
func notesOf(text string) (notes []*Note) {
	for word := range strings.FieldsSeq(text) {
		word, status, _ := strings.Cut(word, ":")
		id, superseded, _ := strings.Cut(word, ">")
		notes = append(notes, &Note{
			ID: id, Name: "file-of-" + id + ".md", Title: "title-of-" + id, Status: status,
			Supersedes: strings.FieldsFunc(superseded, func(r rune) bool { return r == ',' }),
		})
	}
	return notes
}

func TestGraph(t *testing.T) {
	for _, c := range []struct{ notes, inForce, forks string }{
		{"a b>a", "b", ""},
		{"a b>[[file-of-a]]", "b", ""},
		{"a b>title-of-a", "a b", ""},
		{"a>a", "a", ""},
		{"a>b b>a", "", ""},
		{"a b>a:rejected", "a", ""},
		{"a b>a:proposed c>a", "b c", ""},
		{"a b>a:deprecated", "", ""},
		{"a b>a c>A", "b c", "a:b,c"},
		{"b>removed c>removed", "b c", "removed:b,c"},
		{"a b>a c>b d>a", "c d", "a:c,d"},
		{"a b>a:rejected c>b d>a", "c d", ""},
		{"a b>a c>a d>b,c", "d", ""},
	} {
		notes := notesOf(c.notes)
		graph := GraphOf(notes)
		var inForce, forks []string
		for _, n := range notes {
			if graph.InForce(n) {
				inForce = append(inForce, n.ID)
			}
			for _, successor := range graph.Successors(n) {
				if !slices.Contains(graph.Predecessors(successor), n) {
					t.Errorf("%s: %s is no predecessor of its successor %s", c.notes, n.ID, successor.ID)
				}
			}
		}
		for _, fork := range graph.Forks(notes) {
			forks = append(forks, fork.Of+":"+fork.Rivals[0].ID+","+fork.Rivals[1].ID)
		}
		if strings.Join(inForce, " ") != c.inForce || strings.Join(forks, " ") != c.forks {
			t.Errorf("%s: in force are %q, with the forks %q", c.notes, inForce, forks)
		}
	}
}
