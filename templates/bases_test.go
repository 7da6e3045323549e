package templates_test

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// The keys, fields and functions below are those of Obsidian's help pages
// "Bases syntax" and "Functions", but for sort, which the app itself writes.
type base struct {
	Filters    any
	Formulas   map[string]string
	Properties map[string]struct {
		DisplayName string `yaml:"displayName"`
	}
	Views []struct {
		Type, Name string
		Limit      int
		Filters    any
		GroupBy    *ordering `yaml:"groupBy"`
		Order      []string
		Sort       []*ordering
	}
}

type ordering struct{ Property, Direction string }

var documented = map[string][]string{
	"function": {"if", "list", "asFile", "asLink", "contains", "filter", "hasProperty", "inFolder", "lower", "matches", "replace", "startsWith"},
	"file":     {"backlinks", "ext", "name", "path"},
	"note":     {"id", "type", "title", "description", "created", "status", "tags", "files", "author", "branch"},
}

func TestBasesFollowTheDocumentedSyntax(t *testing.T) {
	names, _ := filepath.Glob("vault/*.base")
	if len(names) != 4 {
		t.Fatalf("found %q", names)
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			data, _ := os.ReadFile(name)
			decoder := yaml.NewDecoder(bytes.NewReader(data))
			decoder.KnownFields(true)
			var b base
			if err := decoder.Decode(&b); err != nil {
				t.Fatal(err)
			}
			expressions := statements(t, b.Filters)
			// Paths start at whatever folder Obsidian has open, which may be the repository.
			if !slices.Contains(expressions, "file.path.startsWith(formula.folder)") {
				t.Error("it takes in files from outside its own folder")
			}
			for _, formula := range b.Formulas {
				expressions = append(expressions, formula)
			}
			for property := range b.Properties {
				expressions = append(expressions, property)
			}
			for _, view := range b.Views {
				if view.Type != "table" || view.Name == "" {
					t.Errorf("view %q has type %q", view.Name, view.Type)
				}
				expressions = slices.Concat(expressions, statements(t, view.Filters), view.Order)
				for _, o := range append(view.Sort, view.GroupBy) {
					if o != nil && o.Direction != "ASC" && o.Direction != "DESC" {
						t.Errorf("direction %q", o.Direction)
					} else if o != nil {
						expressions = append(expressions, o.Property)
					}
				}
			}
			for _, expression := range expressions {
				checkExpression(t, expression, b.Formulas)
			}
		})
	}
}

// statements flattens a filter: a string, or one of and, or and not with a list of filters.
func statements(t *testing.T, filter any) []string {
	var all []string
	switch filter := filter.(type) {
	case nil:
	case string:
		all = append(all, filter)
	case map[string]any:
		for operator, operands := range filter {
			if len(filter) != 1 || !slices.Contains([]string{"and", "or", "not"}, operator) {
				t.Errorf("filter %v", filter)
			}
			for _, operand := range operands.([]any) {
				all = append(all, statements(t, operand)...)
			}
		}
	default:
		t.Errorf("filter %v", filter)
	}
	return all
}

func checkExpression(t *testing.T, expression string, formulas map[string]string) {
	if strings.Count(expression, "(") != strings.Count(expression, ")") {
		t.Errorf("%s: unbalanced", expression)
	}
	if regexp.MustCompile(`(inFolder\(|path [!=]= )"`).MatchString(expression) {
		t.Errorf("%s: the path does not start with formula.folder", expression)
	}
	for _, call := range regexp.MustCompile(`(\w+)\(`).FindAllStringSubmatch(expression, -1) {
		if !slices.Contains(documented["function"], call[1]) {
			t.Errorf("%s: unknown function %s", expression, call[1])
		}
	}
	for _, use := range regexp.MustCompile(`\b(file|note|formula)\.(\w+)(\(?)`).FindAllStringSubmatch(expression, -1) {
		known := slices.Contains(documented[use[1]], use[2]) || use[1] == "formula" && formulas[use[2]] != ""
		if isCall := use[3] != ""; !known && !isCall {
			t.Errorf("%s: unknown property %s", expression, use[0])
		}
	}
}

func TestExampleVaultHasTheFilesThatInitWrites(t *testing.T) {
	names, _ := filepath.Glob("vault/*")
	for _, name := range names {
		want, _ := os.ReadFile(name)
		if got, err := os.ReadFile(filepath.Join("../.memory-example", filepath.Base(name))); !bytes.Equal(got, want) {
			t.Errorf("copy templates/%s to .memory-example/ (%v)", name, err)
		}
	}
}
