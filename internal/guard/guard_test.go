package guard

import (
	"regexp"
	"strings"
	"testing"

	"memvault/vault"
)

// The literals only save time: with them, a pattern forbids what it would without.
func FuzzLiteralsHideNoMatch(f *testing.F) {
	f.Add(`(?i)ask`, "Aſ\u212a")
	f.Add(`a(bc|d*)e`, "ae")
	f.Add(`(foo){0,2}x|bar+`, "x")
	f.Add(`\x{fffd}b`, "\xffb")
	f.Add(`(?i)σ`, "ς")
	f.Fuzz(func(t *testing.T, pattern, line string) {
		if _, err := parse(pattern); err != nil || strings.Contains(line, "\n") || strings.Contains(line, Allow) {
			return
		}
		checker := Checker{Budget: 1 << 30}
		found := checker.Check(&vault.Note{Forbid: []string{pattern}}, &Code{Lines: []Line{{1, line}}})
		if want := regexp.MustCompile(pattern).MatchString(line); want != (len(found) == 1) {
			t.Errorf("%q on %q: got %v", pattern, line, found)
		}
	})
}

func TestAPatternIsCompiledOnlyForItsLiteral(t *testing.T) {
	checker := Checker{Budget: 1 << 20}
	checker.Check(&vault.Note{Forbid: []string{`\bmoment\(`, `float\d+`}}, &Code{Lines: Lines([]byte("var x float64"))})
	if checker.patterns[`\bmoment\(`].compiled != nil || checker.patterns[`float\d+`].compiled == nil {
		t.Error("the wrong patterns were compiled")
	}
}

func TestNames(t *testing.T) {
	const path = "app/[id]/page.tsx"
	for file, want := range map[string]bool{
		"app": true, "/app": true, "app/[id]": true, path + ":3-4": true, "*.tsx": true, "app/*": true, "**/*.{ts,tsx}": true,
		"ap": false, "page.tsx": false, "app/*.tsx": false, "*.ts": false, "lib/**": false,
	} {
		if got := Names(&vault.Note{Files: []string{file}}, path); got != want {
			t.Errorf("%s: got %v", file, got)
		}
	}
}

func TestAllowNeedsTheWholeID(t *testing.T) {
	for line, want := range map[string]bool{
		"// memvault:allow adr-1": true, "<!--memvault:allow adr-2,adr-1-->": true, "# memvault:allow(adr-1).": true,
		"// memvault:allow adr-12": false, "// memvault:allow": false, "// adr-1": false,
	} {
		if got := allows(line, "adr-1"); got != want {
			t.Errorf("%s: got %v", line, got)
		}
	}
}

func TestAddedGoesByTextNotEncoding(t *testing.T) {
	added := Added(Lines([]byte("a\nb\nc\n")), Lines([]byte("\ufeffa\r\n  b\r\n\r\na\r\nc")))
	if len(added) != 1 || added[0] != (Line{4, "a"}) {
		t.Errorf("got %v", added)
	}
}
