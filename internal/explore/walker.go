//go:build cgo

package explore

import (
	"strings"

	sitter "github.com/tree-sitter/go-tree-sitter"

	"memvault/internal/textutil"
)

const (
	// maxMacroDepth bounds how often the same text is parsed.
	maxMacroDepth = 4
	// maxNesting is deeper than any syntax tree with declarations worth listing.
	maxNesting = 400
)

// A walker collects the symbols in the syntax tree of a stretch of a file.
type walker struct {
	lang    *language
	kinds   map[string]string
	src     *source
	offset  int // of the stretch in the file
	symbols []Symbol
	// expand parses the body of a Rust macro call, which may hold declarations.
	expand func(body span, in scope) []Symbol
}

// A scope is what surrounds a node.
type scope struct {
	parent  string
	depth   int
	inType  bool
	macros  int
	nesting int
	local   bool // variables here are not worth listing
}

func (w *walker) start(node *sitter.Node) int { return w.offset + int(node.StartByte()) }
func (w *walker) end(node *sitter.Node) int   { return w.offset + int(node.EndByte()) }

func (w *walker) endLine(node *sitter.Node) int {
	return w.src.lineAt(w.start(node) + max(len(strings.TrimRight(w.text(node), " \t\r\n"))-1, 0))
}

func (w *walker) text(node *sitter.Node) string {
	if node == nil {
		return ""
	}
	return w.src.text[w.start(node):w.end(node)]
}

// visitChildren looks for declarations below a node. The comments and
// attributes of the node itself start on line lead.
func (w *walker) visitChildren(node *sitter.Node, in scope, lead int) {
	in.nesting++
	if node.NamedChildCount() == 0 || in.nesting > maxNesting {
		return
	}
	ownLine := w.src.lineAt(w.start(node))
	inherits := is(node, "decorated_definition", "template_declaration")
	comments, previousEnd := 0, 0 // where the comments just above start, and the last child ends
	for child := range children(node) {
		if !child.IsNamed() {
			continue
		}
		typ := child.Kind()
		line := w.src.lineAt(w.start(child))
		childLead := line
		if comments > 0 && line <= previousEnd+1 {
			childLead = comments
		}
		if inherits || line == ownLine {
			childLead = min(childLead, lead)
		}
		comments = 0
		if !strings.HasSuffix(typ, "comment") && typ != "attribute_item" && typ != "decorator" {
			w.visit(child, typ, in, childLead)
		} else if line > previousEnd || childLead < line {
			comments = childLead
		}
		previousEnd = w.endLine(child)
	}
}

func (w *walker) visit(node *sitter.Node, typ string, in scope, lead int) {
	var d declaration
	if kind, ok := w.kinds[typ]; ok {
		d = w.declared(node, kind)
	}
	isLocalValue := isValue(d.kind) && (in.local || in.inType)
	if w.text(d.name) == "" || isLocalValue {
		switch typ {
		case "block", "statement_block", "compound_statement", "lambda_literal", "for_statement":
			in.local = true
		case "parameter_list", "formal_parameters", "initializer_list", "literal_value":
			return
		case "token_tree":
			if body := w.text(node); strings.HasPrefix(body, "{") && strings.HasSuffix(body, "}") && in.macros < maxMacroDepth {
				in.macros++
				w.symbols = append(w.symbols, w.expand(span{w.start(node) + 1, w.end(node) - 1}, in)...)
			}
			return
		}
		w.visitChildren(node, in, lead)
		return
	}

	// In "typedef struct a {…} b", a comes first and is not a member of b.
	if inner := field(node, "type"); inner != nil && strings.HasSuffix(inner.Kind(), "_specifier") {
		w.visit(inner, inner.Kind(), in, lead)
	}
	symbol := Symbol{
		Name: textutil.OneLine(strings.Trim(w.text(d.name), `"'`)), Parent: in.parent, Kind: d.kind, Depth: in.depth,
		Signature: w.signature(node, d), Line: w.src.lineAt(w.start(node)), EndLine: w.endLine(node),
		leadLine: lead, nameLine: w.src.lineAt(w.start(d.name)),
	}
	if d.owner != "" {
		symbol.Parent = strings.TrimPrefix(in.parent+"."+strings.ReplaceAll(d.owner, "::", "."), ".")
	}
	callable := d.kind == kindFunction || d.kind == kindMethod || d.kind == kindPrototype
	if callable && (in.inType || d.owner != "") {
		symbol.Kind = kindMethod
	}
	w.symbols = append(w.symbols, symbol)
	if typ == "const_spec" || typ == "var_spec" {
		w.addOtherNames(node, symbol)
	}

	inner := scope{parent: symbol.FullName(), depth: in.depth + 1, macros: in.macros, nesting: in.nesting, local: d.kind != kindModule}
	hasCode := callable || d.kind == "property" || d.kind == "macro"
	switch {
	case hasCode && !w.lang.closures:
	case typ == "type_definition" || typ == "declaration":
	default:
		inner.inType = !callable && !isValue(d.kind) && d.kind != kindModule
		w.visitChildren(d.holder, inner, symbol.Line)
	}
}

// addOtherNames adds b and c of Go's "var a, b, c int".
func (w *walker) addOtherNames(spec *sitter.Node, symbol Symbol) {
	for child := range children(spec) {
		if name := w.text(child); is(child, "identifier") && name != symbol.Name {
			other := symbol
			other.Name, other.Signature = name, name
			w.symbols = append(w.symbols, other)
		}
	}
}

// signature returns a declaration's head, on one line: from the start of the
// line that names it up to its body.
func (w *walker) signature(node *sitter.Node, d declaration) string {
	text, name := w.src.text, w.start(d.name)
	from := max(w.src.starts[w.src.lineAt(name)-1], name-maxSignature)
	from += strings.LastIndexAny(text[from:name], "{};") + 1
	to := w.end(node)
	body := field(d.holder, "body", "accessors")
	if body == nil && w.lang.grammar == "kotlin" {
		body = childOfType(node, "function_body", "class_body", "enum_class_body")
	}
	switch {
	case isValue(d.kind):
		to = w.end(d.name)
	case body != nil:
		to = w.start(body)
		for child := range children(d.holder) {
			if child.IsExtra() && w.start(child) > name {
				to = min(to, w.start(child))
			}
		}
	case d.kind != kindFunction && d.kind != kindMethod && d.kind != kindPrototype:
		if i := strings.IndexAny(text[name:to], "{;\n"); i >= 0 {
			to = name + i
		}
	}
	to = min(max(to, w.end(d.name)), from+8*maxSignature)
	head := strings.NewReplacer("( ", "(", ", )", ")", " )", ")").Replace(textutil.OneLine(strings.ToValidUTF8(text[from:to], "")))
	if head == w.text(d.name) && !isValue(d.kind) {
		head = d.kind + " " + head
	}
	return textutil.Clip(strings.TrimRight(head, ` {:;=\`), maxSignature)
}
