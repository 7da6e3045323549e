//go:build cgo

package explore

import (
	"iter"
	"slices"

	sitter "github.com/tree-sitter/go-tree-sitter"
)

// is reports whether there is a node, and it has one of the types.
func is(node *sitter.Node, types ...string) bool {
	return node != nil && slices.Contains(types, node.Kind())
}

// field returns the first of the named fields that a node has, or nil.
func field(node *sitter.Node, names ...string) *sitter.Node {
	if node == nil {
		return nil
	}
	for _, name := range names {
		if child := node.ChildByFieldName(name); child != nil {
			return child
		}
	}
	return nil
}

// innermost follows the named fields down from a node as far as they go.
func innermost(node *sitter.Node, names ...string) *sitter.Node {
	for next := node; next != nil; next = field(next, names...) {
		node = next
	}
	return node
}

// children uses a cursor, since finding a child by its number takes linear time.
func children(node *sitter.Node) iter.Seq[*sitter.Node] {
	return func(yield func(*sitter.Node) bool) {
		cursor := node.Walk()
		defer cursor.Close()
		for ok := cursor.GotoFirstChild(); ok && yield(cursor.Node()); {
			ok = cursor.GotoNextSibling()
		}
	}
}

func childOfType(node *sitter.Node, types ...string) *sitter.Node {
	for child := range children(node) {
		if is(child, types...) {
			return child
		}
	}
	return nil
}
