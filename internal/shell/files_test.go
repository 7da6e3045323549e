package shell

import (
	"errors"
	"fmt"
	"os"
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
		{"git --no-pager diff a.go; git -c a=b -C web show HEAD:b.go; git -C web rebase", "a.go,web/b.go", "git rebase"},
		{`bash -lc 'cd web && sh -c "cat a.go"'; cat b.go; bash build.sh`, "web/a.go,b.go", "bash"},
		{"bash <<EOF\ncat a.go\nEOF", "a.go", ""},
		{"(cd web; cat a.go); x=$(cd api; cat b.go); cat c.go", "web/a.go,api/b.go,c.go", ""},
		{"cd web; cd -; pushd api; cat a.go; popd; cat b.go", "api/a.go,b.go", ""},
		{`d=web; for f in a b; do cat "$d/${f}.go"; done`, "web/a.go,web/b.go", ""},
		{`f=a.go; cat $UNSET/b.go ${f%.go} "$(which c)"`, "", "which c"},
		{`cat web/{a,b}.go c\ d.go`, "web/a.go,web/b.go,c d.go", ""},
		{"timeout 5 env A=b sed -n 1p a.go; env", "1p,a.go", "env"},
	} {
		use := UseOf(c.line, "")
		files, programs := filepath.ToSlash(strings.Join(use.Files, ",")), strings.Join(use.Programs, ",")
		if files != c.files || programs != c.programs {
			t.Errorf("%q uses the files %q and the programs %q", c.line, files, programs)
		}
	}
}

func TestUseOfExpandsGlobsWithinBounds(t *testing.T) {
	dir := t.TempDir()
	files := []string{"src/a.go", "src/b.go", "src/.c.go", "src/d.txt", "app/[id]/page.tsx"}
	for i := range maxFiles + 1 {
		files = append(files, fmt.Sprint("many/", i))
	}
	for _, file := range files {
		path := filepath.Join(dir, file)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, nil, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	for line, want := range map[string]string{
		"cat src/*.go":                          "src/a.go,src/b.go",
		"cat */a.go */none.go":                  "src/a.go",
		`for f in src/?.txt; do cat "$f"; done`: "src/d.txt",
		"cat 'src/*.go'":                        "src/*.go",
		"cat app/[id]/*.tsx":                    "app/[id]/page.tsx",
		`cd src; cat "$PWD/a.go" $(pwd)/b.go`:   "src/a.go,src/b.go",
		"cat many/* src/a.go":                   "src/a.go",
		"cat " + strings.Repeat("many/x* ", maxListed/maxFiles) + "src/*.go": "",
	} {
		got := strings.ReplaceAll(strings.Join(UseOf(line, dir).Files, ","), dir+string(filepath.Separator), "")
		if filepath.ToSlash(got) != want {
			t.Errorf("%.50q uses %q", line, got)
		}
	}
}

func FuzzUseOf(f *testing.F) {
	f.Add("cd '' && git show : > $(cat <<E\nx\nE\n) | \"\" run")
	f.Add(`for f in {a,b}{1..3}; do x=$f$f env -i bash -c "git -C ${x} diff ~/$(pwd)"; done`)
	f.Fuzz(func(t *testing.T, line string) {
		if use := UseOf(line, ""); len(use.Files) > 20 || len(use.Programs) > 20 {
			t.Errorf("%q gave %v", line, use)
		}
	})
}
