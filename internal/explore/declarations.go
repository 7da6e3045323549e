//go:build cgo

package explore

import (
	"strings"

	sitter "github.com/tree-sitter/go-tree-sitter"
)

// declarations maps a grammar's node types to the kinds of symbol they declare.
//
// These tables do the work of tree-sitter's tag queries, which would have to
// be compiled on every run and would visit every function's body.
func declarations(grammar string) map[string]string {
	switch grammar {
	case "go":
		return map[string]string{
			"function_declaration": kindFunction, "method_declaration": kindMethod, "method_elem": kindMethod,
			"type_spec": "type", "type_alias": "type", "const_spec": kindConstant, "var_spec": kindVariable,
		}
	case "python":
		return map[string]string{
			"function_definition": kindFunction, "class_definition": "class",
			"type_alias_statement": "type", "assignment": kindVariable,
		}
	case "javascript", "typescript", "tsx":
		return map[string]string{
			"function_declaration": kindFunction, "generator_function_declaration": kindFunction,
			"function_signature": kindFunction, "method_definition": kindMethod,
			"method_signature": kindMethod, "abstract_method_signature": kindMethod,
			"class_declaration": "class", "abstract_class_declaration": "class",
			"interface_declaration": "interface", "type_alias_declaration": "type", "enum_declaration": "enum",
			"internal_module": kindModule, "module": kindModule,
			"variable_declarator": kindVariable, "assignment_expression": bound, "pair": bound,
			"field_definition": bound, "public_field_definition": bound, "export_statement": bound,
		}
	case "rust":
		return map[string]string{
			"function_item": kindFunction, "function_signature_item": kindFunction, "macro_definition": "macro",
			"struct_item": "struct", "enum_item": "enum", "union_item": "union", "type_item": "type",
			"trait_item": "trait", "impl_item": "impl", "mod_item": kindModule,
			"const_item": kindConstant, "static_item": kindVariable,
		}
	case "java", "csharp":
		return map[string]string{
			"class_declaration": "class", "interface_declaration": "interface", "enum_declaration": "enum",
			"record_declaration": "record", "struct_declaration": "struct", "delegate_declaration": "type",
			"annotation_type_declaration": "interface", "namespace_declaration": kindModule,
			"method_declaration": kindMethod, "constructor_declaration": kindMethod,
			"compact_constructor_declaration": kindMethod, "annotation_type_element_declaration": kindMethod,
			"destructor_declaration": kindMethod, "operator_declaration": kindMethod,
			"property_declaration": "property", "local_function_statement": kindFunction,
		}
	case "kotlin":
		return map[string]string{
			"function_declaration": kindFunction, "class_declaration": "class", "object_declaration": "object",
			"type_alias": "type", "property_declaration": kindVariable,
		}
	case "c", "cpp":
		return map[string]string{
			"function_definition": kindFunction, "declaration": kindVariable, "field_declaration": kindVariable,
			"struct_specifier": "struct", "union_specifier": "union", "enum_specifier": "enum",
			"class_specifier": "class", "type_definition": "type", "alias_declaration": "type",
			"concept_definition": "type", "namespace_definition": kindModule,
			"preproc_function_def": "macro", "preproc_def": kindConstant,
		}
	case "ruby":
		return map[string]string{
			"method": kindFunction, "singleton_method": kindMethod, "class": "class",
			"module": kindModule, "assignment": kindConstant,
		}
	case "php":
		return map[string]string{
			"function_definition": kindFunction, "method_declaration": kindMethod, "class_declaration": "class",
			"interface_declaration": "interface", "trait_declaration": "trait", "enum_declaration": "enum",
		}
	}
	return map[string]string{"function_definition": kindFunction}
}

// bound marks a node that declares something only if it binds a name to a
// function or a class.
const bound = "bound"

// A declaration is what a node turns out to declare.
type declaration struct {
	kind string
	name *sitter.Node
	// owner is the type that a member is declared for, from outside its body.
	owner string
	// holder is the node whose body is the declaration's.
	holder *sitter.Node
}

// declared looks closer at a node of a type in [declarations]. The result has
// no name if the node declares nothing after all.
func (w *walker) declared(node *sitter.Node, kind string) declaration {
	d := declaration{kind: kind, name: field(node, "name", "left", "key", "property", "operator"), holder: node}
	switch w.lang.grammar {
	case "go":
		w.refineGo(&d)
	case "javascript", "typescript", "tsx":
		w.refineScript(&d)
	case "c", "cpp":
		w.refineC(&d)
	case "kotlin":
		refineKotlin(&d)
	case "rust":
		if kind == "impl" {
			d.name = innermost(field(node, "type"), "type", "name")
		}
	case "python":
		if kind == kindVariable && !is(d.name, "identifier") {
			d.name = nil
		}
	case "ruby":
		if kind == kindConstant && !is(d.name, "constant") {
			d.name = nil
		} else if is(d.name, "scope_resolution") {
			d.owner = w.text(field(d.name, "scope"))
			d.name = field(d.name, "name")
		}
	}
	return d
}

func (w *walker) refineGo(d *declaration) {
	if receiver := field(d.holder, "receiver"); receiver != nil && receiver.NamedChildCount() > 0 {
		owner, _, _ := strings.Cut(w.text(field(receiver.NamedChild(0), "type")), "[")
		d.owner = strings.Trim(owner, "*() ")
	}
	if typ := field(d.holder, "type"); d.kind == "type" && is(typ, "struct_type", "interface_type") {
		d.kind = strings.TrimSuffix(typ.Kind(), "_type")
	}
}

func (w *walker) refineScript(d *declaration) {
	if d.kind != kindVariable && d.kind != bound {
		return
	}
	value := field(d.holder, "value", "right")
	// In a = b = function () {}, the function is further in.
	for is(value, "assignment_expression", "parenthesized_expression", "as_expression", "satisfies_expression") {
		if right := field(value, "right"); right != nil {
			value = right
		} else {
			value = value.NamedChild(0)
		}
	}
	switch {
	case is(value, "arrow_function", "function_expression", "generator_function"):
		d.kind = kindFunction
	case is(value, "class"):
		d.kind = "class"
	case d.kind == bound, !is(d.name, "identifier"), strings.HasPrefix(w.text(value), "require("):
		d.name = nil
		return
	default:
		return
	}
	if is(d.holder, "export_statement") {
		d.name = childOfType(d.holder, "default")
	} else if is(d.name, "member_expression") {
		owner := strings.TrimSuffix(w.text(field(d.name, "object")), ".prototype")
		if owner != "this" && owner != "module" && !strings.HasSuffix(owner, "exports") {
			d.owner = owner
		}
		d.name = field(d.name, "property")
		if w.text(d.name) == "exports" && field(value, "name") != nil {
			d.name = field(value, "name")
		}
	}
	d.holder = value
}

func (w *walker) refineC(d *declaration) {
	if strings.HasSuffix(d.holder.Kind(), "_specifier") && field(d.holder, "body") == nil {
		d.name = nil // a mention of the type, such as "struct stat *st"
		return
	}
	isFunction := false
	for next := field(d.holder, "declarator"); next != nil; {
		d.name = next
		switch next.Kind() {
		case "function_declarator":
			isFunction, next = true, field(next, "declarator")
		case "pointer_declarator":
			isFunction, next = false, field(next, "declarator")
		case "parenthesized_declarator", "reference_declarator", "attributed_declarator":
			next = next.NamedChild(0)
		case "operator_cast":
			isFunction, next = true, nil
		default:
			next = field(next, "declarator")
		}
	}
	if d.kind == kindVariable && isFunction {
		d.kind = kindPrototype
	}
	var owners []string
	for is(d.name, "qualified_identifier", "template_type", "template_function") {
		if scope := innermost(field(d.name, "scope"), "name"); scope != nil {
			owners = append(owners, w.text(scope))
		}
		d.name = field(d.name, "name")
	}
	d.owner = strings.Join(owners, ".")
}

func refineKotlin(d *declaration) {
	switch {
	case d.kind == "type":
		d.name = field(d.holder, "type")
	case d.kind == kindVariable:
		if variable := childOfType(d.holder, "variable_declaration"); variable != nil {
			d.name = childOfType(variable, "identifier")
		}
	case childOfType(d.holder, "interface") != nil:
		d.kind = "interface"
	}
}
