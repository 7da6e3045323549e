package viewer

import (
	"html/template"
	"net/url"
	"path"
	"strconv"
	"strings"
	"time"

	"memvault/internal/textutil"
)

func templateFuncs() template.FuncMap {
	return template.FuncMap{
		"address":     noteAddress,
		"agent":       agentOf,
		"breakable":   breakable,
		"clip":        textutil.Clip,
		"count":       count,
		"day":         func(t time.Time) string { return periodAddress(t, t) },
		"file":        fileAddress,
		"join":        strings.Join,
		"less":        func(a, b int) int { return a - b },
		"sentence":    sentence,
		"refs":        refsJSON,
		"told":        told,
		"first":       func(n int, items []string) []string { return items[:min(n, len(items))] },
		"folder":      func(file string) string { return path.Dir(file) + "/" },
		"inline":      func(text string) template.HTML { return inline(text, nil) },
		"language":    language,
		"lineNumbers": lineNumbers,
		"number":      number,
		"pathEscape":  url.PathEscape,
		"percent":     func(part, whole int) float64 { return min(100, float64(1000*part/max(whole, 1))/10) },
		"search":      searchAddress,
		"shortPath":   shortPath,
	}
}

func noteAddress(id string) string {
	return "/note/" + url.PathEscape(id)
}

func fileAddress(path string) string {
	return "/file?" + url.Values{"path": {path}}.Encode()
}

// searchAddress lists the notes that pass one filter.
func searchAddress(filter, value string) string {
	if filter == "file" {
		return fileAddress(value)
	}
	return "/search?" + url.Values{filter: {value}}.Encode()
}

// periodAddress lists the notes from the first day to the last.
func periodAddress(first, last time.Time) string {
	return "/search?since=" + first.Format(time.DateOnly) + "&until=" + last.Format(time.DateOnly)
}

func agentOf(source string) string {
	agent, _, _ := strings.Cut(source, "/")
	return agent
}

// inline renders one line of a note, such as its title: all is text but for
// `code`, and the byte ranges in marked, which are in order.
func inline(text string, marked [][2]int) template.HTML {
	var out strings.Builder
	inCode, ticksLeft := false, strings.Count(text, "`")
	for at, r := range text {
		for len(marked) > 0 && at >= marked[0][1] {
			marked = marked[1:]
		}
		switch {
		case r == '`' && inCode:
			out.WriteString("</code>")
			inCode, ticksLeft = false, ticksLeft-2
		case r == '`' && ticksLeft > 1:
			out.WriteString("<code>")
			inCode = true
		case len(marked) > 0 && at >= marked[0][0]:
			out.WriteString("<mark>" + template.HTMLEscapeString(string(r)) + "</mark>")
		default:
			out.WriteString(template.HTMLEscapeString(string(r)))
		}
	}
	return template.HTML(strings.ReplaceAll(out.String(), "</mark><mark>", ""))
}

// breakable lets a line end after each slash of a path.
func breakable(file string) template.HTML {
	return template.HTML(strings.ReplaceAll(template.HTMLEscapeString(file), "/", "/<wbr>"))
}

// shortPath keeps the end of a long path, which says the most.
func shortPath(longest int, file string) string {
	short := file
	for len(short) > longest && strings.Contains(short, "/") {
		_, short, _ = strings.Cut(short, "/")
	}
	if short != file {
		return "…/" + short
	}
	return file
}

// language returns what highlight.js calls a file's language: it knows most by
// their extensions.
func language(file string) string {
	base := strings.ToLower(path.Base(file))
	return base[strings.LastIndexByte(base, '.')+1:]
}

func lineNumbers(first int, text string) string {
	var numbers strings.Builder
	for i := range strings.Count(text, "\n") + 1 {
		numbers.WriteString(strconv.Itoa(first+i) + "\n")
	}
	return numbers.String()
}

// number writes 12345 as 12,345.
func number(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return number(n/1000) + "," + strconv.Itoa(1000 + n%1000)[1:]
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}
