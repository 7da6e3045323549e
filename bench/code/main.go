// Command code measures memvault's outlines on real source files, against
// Universal Ctags and a real tokenizer. It is a module of its own, so that the
// tokenizer is no dependency of memvault.
//
//	go run . MEMVAULT FOLDER...
//
// It prints a row for each folder, and names each miss on stderr.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tiktoken-go/tokenizer"

	"memvault/bench/internal/must"
)

const (
	longFile = 500 // lines
	// An even sample of this many files is read from each folder, besides every long file.
	sample = 150
)

var extensions = strings.Fields(".go .py .js .ts .tsx .vue .rs .java .kt .c .h .cc .cs .rb .php .sh .bash")

type tally struct {
	files, declarations, missed int
	long, longSaved             int
	sourceTokens, outlineTokens int
}

type bench struct {
	memvault string
	codec    tokenizer.Codec
}

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 {
		log.Fatal("usage: go run . MEMVAULT FOLDER...")
	}
	codec, err := tokenizer.Get(tokenizer.O200kBase)
	must.Do(err)
	b := bench{os.Args[1], codec}
	fmt.Println("| Folder | Files | Top-level functions and types | Not in the outline | Files over 500 lines | Tokens saved | Files that save 90% |")
	fmt.Println("|---|--:|--:|--:|--:|--:|--:|")
	for _, dir := range os.Args[2:] {
		var t tally
		files := sourceFiles(dir)
		for i, name := range files {
			data, err := os.ReadFile(filepath.Join(dir, name))
			must.Do(err)
			long := bytes.Count(data, []byte("\n")) > longFile
			if long {
				b.countTokens(&t, dir, name, data)
			}
			if long || i%(len(files)/sample+1) == 0 {
				b.countMisses(&t, dir, name, data)
			}
		}
		fmt.Printf("| %s | %d | %d | %d | %d | %.1f%% | %d |\n", filepath.Base(dir), t.files, t.declarations, t.missed,
			t.long, 100-100*float64(t.outlineTokens)/float64(t.sourceTokens), t.longSaved)
	}
}

func sourceFiles(dir string) (names []string) {
	must.Do(fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && slices.Contains(extensions, filepath.Ext(name)) {
			names = append(names, name)
		}
		return err
	}))
	return names
}

func (b bench) countTokens(t *tally, dir, name string, data []byte) {
	source, err := b.codec.Count(string(data))
	must.Do(err)
	outline, err := b.codec.Count(string(run(b.memvault, "-C", dir, "code", "outline", name)))
	must.Do(err)
	t.long++
	t.sourceTokens += source
	t.outlineTokens += outline
	if outline*10 <= source {
		t.longSaved++
	} else {
		log.Printf("%s: the outline is %d%% of the file", filepath.Join(dir, name), 100*outline/source)
	}
}

func (b bench) countMisses(t *tally, dir, name string, data []byte) {
	var outline struct{ Symbols []struct{ Name string } }
	must.Do(json.Unmarshal(run(b.memvault, "-C", dir, "code", "outline", "--json", name), &outline))
	listed := map[string]bool{}
	for _, symbol := range outline.Symbols {
		listed[lastName(symbol.Name)] = true
	}
	t.files++
	for _, tag := range topLevelTags(filepath.Join(dir, name), data) {
		t.declarations++
		if !listed[lastName(tag.Name)] {
			t.missed++
			log.Printf("%s:%d: no %s %s", filepath.Join(dir, name), tag.Line, tag.Kind, tag.Name)
		}
	}
}

// lastName drops what two tools may spell differently in one name.
func lastName(name string) string {
	name = strings.NewReplacer(" ", "", "`", "").Replace(name)
	return name[strings.LastIndexAny(name, ".:")+1:]
}

type tag struct {
	Name, Kind, ScopeKind string
	Line                  int
}

// topLevelTags returns the functions and types that ctags sees outside any
// function or type, on lines that are indented no more than a namespace asks.
func topLevelTags(path string, data []byte) (tags []tag) {
	language := "auto"
	switch filepath.Ext(path) {
	case ".tsx":
		language = "TypeScript"
	case ".vue":
		language, data = "JavaScript", scriptOf(data)
	}
	copied := filepath.Join(os.TempDir(), fmt.Sprint("memvault-bench-", os.Getpid(), filepath.Ext(path)))
	must.Do(os.WriteFile(copied, data, 0o600))
	defer os.Remove(copied)
	out := run("ctags", "--output-format=json", "--fields=+n", "--extras=-{anonymous}", "--language-force="+language, "-f", "-", copied)
	kinds := strings.Fields("func function generator class struct interface enum union trait type typedef talias typealias object module method")
	lines := strings.Split(string(data), "\n")
	for line := range bytes.Lines(out) {
		var t tag
		must.Do(json.Unmarshal(line, &t))
		inNamespace := t.ScopeKind == "namespace" && filepath.Ext(path) != ".ts"
		atMargin := t.Line > 0 && strings.TrimLeft(lines[t.Line-1], " \t") == lines[t.Line-1]
		// Ctags also tags imports (as aliases, or typedefs in C#), Kotlin's lambdas and JavaScript's module.exports.
		named := t.Name != "<lambda>" && t.Name != "exports" && (t.Kind != "typedef" || filepath.Ext(path) != ".cs")
		declares := slices.Contains(kinds, t.Kind) || t.Kind == "alias" && strings.Contains(lines[t.Line-1], "type "+t.Name)
		if named && declares && (atMargin || inNamespace) {
			tags = append(tags, t)
		}
	}
	return tags
}

// scriptOf empties the lines of a Vue component that are not script.
func scriptOf(data []byte) (script []byte) {
	inside := false
	for line := range bytes.Lines(data) {
		inside = inside && !bytes.HasPrefix(line, []byte("</script"))
		if inside {
			script = append(script, line...)
		} else {
			script = append(script, '\n')
		}
		inside = inside || bytes.HasPrefix(line, []byte("<script"))
	}
	return script
}

func run(program string, args ...string) []byte {
	out, err := exec.Command(program, args...).Output()
	if err != nil {
		log.Fatalf("%s %s: %v", program, strings.Join(args, " "), err)
	}
	return out
}
