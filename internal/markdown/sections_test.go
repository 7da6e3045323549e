package markdown

import (
	"slices"
	"strings"
	"testing"
)

func TestSplit(t *testing.T) {
	long := strings.Repeat("word ", 12) + "\n\n"
	for name, c := range map[string]struct {
		text     string
		headings []string
	}{
		"short":          {"# T\n## A\nx\n", []string{""}},
		"chief headings": {"# T\n## A\n" + long + "### a\nx\n## B\n" + long, []string{"", "A", "B"}},
		"lesser ones":    {"# T\n## A\n" + long + "### a\n" + long + "## B\nx\n", []string{"", "A", "a", "B"}},
		"code":           {"# T\n```\n## no\n" + long + "```\n## B\n" + long, []string{"", "B"}},
		"underlined":     {"T\n===\n\nA\n---\n" + long + "B\n---\n" + long, []string{"", "A", "B"}},
		"paragraphs":     {"# T\n## A\n" + long + long + long, []string{"", "A", "A", "A"}},
		"one list":       {strings.Repeat("- an item of the list\n", 20), []string{"", "", "", ""}},
	} {
		var headings []string
		for _, s := range Split(c.text, 100, 500) {
			headings = append(headings, s.Heading)
		}
		if !slices.Equal(headings, c.headings) {
			t.Errorf("%s: got %q, want %q", name, headings, c.headings)
		}
	}
}

func FuzzSplit(f *testing.F) {
	f.Add("# T\n\ntext[^1]\n\n[^1]: note\n\n## A\n\n- a\n- b\n\n| a |\n|---|\n| b |\n\n> ## q\n")
	f.Add(strings.Repeat("## h\n", 500))
	f.Fuzz(func(t *testing.T, text string) {
		const most = 10
		sections := Split(text, 8, most)
		var whole strings.Builder
		for _, s := range sections {
			whole.WriteString(s.Text)
		}
		if whole.String() != text || len(sections) > 3*most {
			t.Errorf("%q became %q", text, sections)
		}
	})
}
