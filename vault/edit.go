package vault

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"memvault/internal/textutil"
)

// Edit returns the file with the differences between before, which is what
// the file parses to, and after. Only our own properties and the body can
// differ. Every other byte stays: comments, unknown properties, order, the BOM
// and line ends. The id is written in if the file had none.
func Edit(data []byte, before, after *Note) ([]byte, error) {
	original, setsStatus := before, before.Status != after.Status
	text, bom := string(data), ""
	if rest, found := strings.CutPrefix(text, "\uFEFF"); found {
		text, bom = rest, "\uFEFF"
	} else if bytes.HasPrefix(data, []byte{0xFF, 0xFE}) || bytes.HasPrefix(data, []byte{0xFE, 0xFF}) {
		text = textutil.Decode(data) // git takes UTF-16 for binary, so it is not written back
	}
	if !strings.Contains(text, "\n") {
		text = textutil.UnixLines(text)
	}
	f := file{lineEnd: "\n"}
	if first, _, _ := strings.Cut(text, "\n"); strings.HasSuffix(first, "\r") {
		f.lineEnd = "\r\n"
	}
	text = withYAMLFrontmatter(text)
	b, found := findBlock(text)
	switch {
	case found:
		f.open, f.yaml, f.close, f.body = text[:b.start], text[b.start:b.end], text[b.end:b.body], text[b.body:]
	case unclosed(text):
		return nil, errors.New("the frontmatter has no closing ---; add it first")
	default:
		f.open, f.close, f.body = f.lines("---\n"), f.lines("---\n\n"), text
		// Lines such as "Type: Decision" count only where there is no frontmatter.
		before = Parse(before.Name, []byte(f.String()))
		if before.Created.IsZero() && len(headerLines(text)) > 0 && !after.Created.IsZero() {
			f.yaml = f.lines("created: " + after.Created.Format("2006-01-02T15:04:05Z") + "\n")
		}
	}
	f.apply(before, after)
	edited := []byte(bom + f.String())
	got, want := Parse(before.Name, edited), *after
	switch {
	case !setsStatus:
		want.Status = "" // a new body may state another
	case after.Status == "" && got.Status != "":
		want.Status = "active" // or the body's would show through
		return Edit(data, original, &want)
	case got.Status != after.Status && got.Status == original.Status && got.Status != "" && !got.isBroken():
		return nil, fmt.Errorf("the note's own text says %q; change that first", got.Status)
	}
	if got.isBroken() && !before.isBroken() || !got.hasTextOf(&want) {
		return nil, errors.New("the frontmatter cannot be edited safely; write it as lines of key: value")
	}
	return edited, nil
}

func (n *Note) isBroken() bool { return n.Fault != nil && !n.Fault.Minor }

// hasTextOf reports whether each one-line property that want has is the same in n.
func (n *Note) hasTextOf(want *Note) bool {
	own := n.fields()
	for i, f := range want.fields() {
		if f.text != nil && *f.text != "" && *f.text != *own[i].text {
			return false
		}
	}
	return true
}

// A file is a note's text, cut at the fences of its frontmatter.
type file struct {
	open, yaml, close, body string
	lineEnd                 string
}

func (f *file) String() string {
	return f.open + f.yaml + f.close + f.body
}

func (f *file) lines(text string) string {
	return strings.ReplaceAll(text, "\n", f.lineEnd)
}

func (f *file) apply(before, after *Note) {
	old := before.fields()
	for i, field := range after.fields() {
		switch {
		case field.key == "id" && before.ImplicitID:
			f.set("id", func(key string) string { return renderText(key, after.ID) })
		case field.text != nil && *field.text != *old[i].text:
			f.set(field.key, func(key string) string { return renderText(key, *field.text) })
		case field.list != nil && !slices.Equal(*field.list, *old[i].list):
			f.set(field.key, func(key string) string { return renderList(key, *field.list) })
		}
	}
	if added, appended := strings.CutPrefix(after.Body, before.Body+"\n"); appended {
		f.body = strings.TrimRight(f.close+f.body, "\r\n") + f.lines("\n"+strings.TrimRight(textutil.UnixLines(added), "\n")+"\n")
		f.close = ""
	} else if after.Body != before.Body {
		f.close = f.lines("---\n")
		f.body = ""
		if body := trimBlankLines(textutil.UnixLines(after.Body)); body != "" {
			f.body = f.lines("\n" + body + "\n")
		}
	}
}

// set replaces the property, under the file's own spelling of its key, or adds
// it: the id first, any other last.
func (f *file) set(key string, render func(key string) string) {
	matches := slices.DeleteFunc(entriesOf(f.yaml), func(e entry) bool { return canonicalKey(e.key) != key })
	switch {
	case len(matches) == 0 && key == "id":
		f.yaml = f.lines(render(key)) + f.yaml
	case len(matches) == 0:
		f.yaml += f.lines(render(key))
	}
	for i, e := range slices.Backward(matches) {
		replacement := ""
		if i == 0 {
			replacement = render(e.key)
		}
		f.yaml = f.yaml[:e.start] + f.lines(withComments(replacement, f.yaml[e.start:e.end])) + f.yaml[e.end:]
	}
}

// withComments carries the comments of a property over to its replacement.
func withComments(replacement, old string) string {
	properties, err := decodeMapping(textutil.UnixLines(old))
	if err != nil || len(properties) != 1 {
		return replacement
	}
	value := properties[0].value
	var below strings.Builder
	for _, item := range value.Content {
		for _, comment := range []string{item.HeadComment, item.LineComment, item.FootComment} {
			if comment != "" {
				below.WriteString(comment + "\n")
			}
		}
	}
	if first, rest, found := strings.Cut(replacement, "\n"); found {
		if comment := cmp.Or(value.LineComment, properties[0].comment); comment != "" {
			replacement = first + " " + comment + "\n" + rest
		}
	}
	return replacement + below.String()
}
