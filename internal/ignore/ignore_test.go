package ignore

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"memvault/internal/repo/repotest"
)

func TestRandomRulesAgreeWithGit(t *testing.T) {
	tree := repotest.New(t)
	var files []string
	for _, folder := range []string{"", "a/", "b/", "a/a/", "a/b/", "b/a/b/", "a/a/b/"} {
		for _, name := range []string{"x.log", "y.go", "ab", "{a,b}"} {
			files = append(files, folder+name)
			tree.Write(folder+name, "")
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices string) string {
		all := strings.Split(choices, " ")
		return all[random.IntN(len(all))]
	}
	rules := func() (text string) {
		for range 1 + random.IntN(4) {
			text += pick("  !") + pick("    / a/ /b/ **/ a/**/ */ **/a/") + pick("a b * ** *.log y.go [!x]* a? a** {a,b} \\{a* [a") + pick("   /") + "\n"
		}
		return text
	}
	for range 150 {
		top, below := rules(), rules()
		tree.Write(".gitignore", top)
		tree.Write("a/.gitignore", below)
		shown := strings.Fields(tree.Git("ls-files", "--others", "--exclude-standard"))
		for _, file := range files {
			if _, ignored := Rules(nil).Descend(tree.Dir, file, false); ignored == slices.Contains(shown, file) {
				t.Fatalf("unlike git, ignored is %v for %s under:\n%sand in a/:\n%s", ignored, file, top, below)
			}
		}
	}
}
