package shell

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestUseOf(t *testing.T) {
	for _, c := range []struct{ line, files, programs string }{
		{"cat a.go 'b c.go' | head -n1", "a.go,b c.go", ""},
		{"cd web && /bin/grep -n total ../pay.go; npm run lint -- --fix", "web/total,pay.go", "npm run lint"},
		{"cat > notes.txt <<EOF\ncat secret.go\nEOF", "notes.txt", ""},
		{"psql shop < schema.sql 2>&1", "schema.sql", "psql shop"},
		{"git show HEAD~1:pay.go && git add cart.go && git rebase -i main", "pay.go", "git add,git rebase"},
		{"TOKEN=abc curl https://example.com/x; echo a.go", "", "curl,echo"},
		{"cat 'unclosed", "", ""},
	} {
		use := UseOf(c.line)
		files, programs := filepath.ToSlash(strings.Join(use.Files, ",")), strings.Join(use.Programs, ",")
		if files != c.files || programs != c.programs {
			t.Errorf("%q uses the files %q and the programs %q", c.line, files, programs)
		}
	}
}

func FuzzUseOf(f *testing.F) {
	f.Add("cd '' && git show : > $(cat <<E\nx\nE\n) | \"\" run")
	f.Fuzz(func(t *testing.T, line string) {
		if use := UseOf(line); len(use.Files) > 20 || len(use.Programs) > 20 {
			t.Errorf("%q gave %v", line, use)
		}
	})
}
