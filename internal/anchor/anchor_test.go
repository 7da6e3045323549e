package anchor

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"memvault/vault"
)

const (
	head  = "package shop\n\n"
	total = "func Total(items []Item) int {\n\tsum := 0\n\tfor _, item := range items {\n\t\tsum += item.Cents\n\t}\n\treturn sum\n}\n\n"
	pay   = "func Pay() error {\n\tcharge()\n\treturn nil\n}\n\n"
	ship  = "func Ship() error {\n\tsend()\n\treturn nil\n}\n"
	code  = head + total + pay + ship
)

func TestFind(t *testing.T) {
	edit := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(code) }
	for _, c := range []struct {
		name        string
		first, last int
		now, want   string
	}{
		{"untouched", 3, 9, code, "current a.go:3-9"},
		{"pushed down", 3, 9, "// Shop.\n\n" + code, "current a.go:5-11"},
		{"moved", 3, 9, head + pay + total + ship, "current a.go:8-14"},
		{"re-indented", 3, 9, edit("\t", "    ", " := ", "   := "), "current a.go:3-9"},
		{"saved on Windows", 1, 9, bom + edit("\n", "\r\n"), "current a.go:1-9"},
		{"blank line added", 3, 9, edit("\treturn sum", "\n\treturn sum"), "current a.go:3-10"},
		{"one line edited", 3, 9, edit("+=", "-="), "changed a.go:3-9"},
		{"line added", 3, 9, edit("\treturn sum", "\tsum++\n\treturn sum"), "changed a.go:3-10"},
		{"line removed", 3, 9, edit("\tsum := 0\n", ""), "changed a.go:3-8"},
		{"its only line edited", 6, 6, edit("+=", "-="), "changed a.go:6"},
		{"edited along with its neighbours", 6, 6, edit("item", "it"), "changed a.go:6"},
		{
			"rewritten with all around it", 3, 9,
			"func Total(items Items) Money {\n\treturn items.Cents()\n}\n" + strings.Repeat("other()\n", 3), "changed a.go:1-6",
		},
		{
			"moved below its neighbour and edited", 3, 9,
			head + pay + strings.Replace(total, "Cents", "Price", 1) + ship, "changed a.go:8-14",
		},
		{"moved to the end and renamed", 3, 9, head + pay + ship + "\n" + strings.Replace(total, "Total", "Sum", 1), "changed a.go:13-19"},
		{
			"moved up and its last line edited", 3, 9,
			strings.Replace(total, "return sum", "return -sum", 1) + head + pay, "changed a.go:1-7",
		},
		{
			"moved above its neighbour and added to", 11, 14,
			head + strings.Replace(pay, "()\n", "()\n\tlog()\n", 1) + total + ship, "changed a.go:3-7",
		},
		{
			"edited below a new neighbour", 3, 9,
			edit("+=", "-=", "func Total", "func Tax() {\n\tadd()\n}\n\nfunc Total"), "changed a.go:7-13",
		},
		{"its only line deleted", 6, 6, edit("\t\tsum += item.Cents\n", ""), "gone a.go"},
		{"deleted", 3, 9, head + pay + ship, "gone a.go"},
		{"deleted with its neighbours", 5, 6, head + pay + ship, "gone a.go"},
		{"deleted from the end", 16, 19, head + total + pay, "gone a.go"},
		{"file emptied", 3, 9, "", "gone a.go"},
		{"edited while a copy stays", 13, 13, edit("charge()\n\treturn nil", "charge()\n\treturn err"), "changed a.go:13"},
		{"its copy edited", 13, 13, edit("send()\n\treturn nil", "send()\n\treturn err"), "current a.go:13"},
		{"deleted while a copy stays", 13, 13, head + total + ship, "gone a.go"},
		{"edited while a copy appears", 12, 12, edit("charge()", "bill()", "send()", "send()\n\tcharge()"), "changed a.go:12"},
	} {
		made, err := New("a.go", []byte(code), c.first, c.last)
		if err != nil {
			t.Fatal(err)
		}
		a, err := Parse(made.String())
		if err != nil {
			t.Fatal(err)
		}
		if p := a.Find(Scan([]byte(c.now))); p.State+" "+p.String() != c.want {
			t.Errorf("%s: got %s %s, want %s", c.name, p.State, p, c.want)
		}
	}
}

func TestOfText(t *testing.T) {
	for written, want := range map[string]string{
		"sum := 0\n  for _,item := range items {": "a.go:4-5 ",
		"item.Cents": "a.go:6 ",
		code:         "a.go:1-19 ",
		"return nil": "", // twice
		"absent":     "",
		" \n":        "",
	} {
		a, ok := OfText("a.go", []byte(code), written)
		if ok != (want != "") || !strings.HasPrefix(a.String(), want) {
			t.Errorf("%q: got %v, %v", written, a, ok)
		}
	}
}

func TestBadRanges(t *testing.T) {
	for want, r := range map[string][2]int{"not a range": {5, 4}, "ends at line 19": {3, 20}, "is blank": {2, 2}} {
		if _, err := New("a.go", []byte(code), r[0], r[1]); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("lines %v: %v", r, err)
		}
	}
}

// Whatever else happens to the file, an edited range is never current and an
// untouched one always is.
func TestRandomEdits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		lines := make([]string, 60)
		for i := range lines {
			lines[i] = fmt.Sprintf("call(%d)", random.Int())
		}
		from := random.IntN(50)
		to := from + 1 + random.IntN(10)
		a, _ := New("a.go", []byte(strings.Join(lines, "\n")), from+1, to)
		edited := random.IntN(2) == 0
		if edited {
			lines[from+random.IntN(to-from)] += " // why"
		}
		lines = slices.Concat([]string{"first()"}, lines[random.IntN(from+1):to+random.IntN(61-to)], []string{"last()"})
		if p := a.Find(Scan([]byte(strings.Join(lines, "\n")))); (p.State == vault.CodeCurrent) == edited {
			t.Fatalf("%v, edited %v: %+v", a, edited, p)
		}
	}
}

func FuzzParse(f *testing.F) {
	a, _ := New("my v2 dir/a:b.go", []byte(code), 3, 9)
	f.Add(a.String(), code)
	f.Add("../a.go:1 v1:3fa9c1d07b42", "")
	f.Fuzz(func(t *testing.T, s, content string) {
		a, err := Parse(s)
		if err != nil {
			return
		}
		a.Find(Scan([]byte(content)))
		if again, err := Parse(a.String()); err != nil || again.String() != a.String() {
			t.Errorf("%q became %q, then %q (%v)", s, a, again, err)
		}
	})
}
