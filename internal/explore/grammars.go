//go:build cgo

package explore

// #include <stddef.h>
// void ts_set_allocator(void *, void *, void *, void *);
// static void use_system_allocator(void) { ts_set_allocator(NULL, NULL, NULL, NULL); }
import "C"

import (
	"sync"
	"unsafe"

	kotlin "github.com/tree-sitter-grammars/tree-sitter-kotlin/bindings/go"
	bash "github.com/tree-sitter/tree-sitter-bash/bindings/go"
	csharp "github.com/tree-sitter/tree-sitter-c-sharp/bindings/go"
	c "github.com/tree-sitter/tree-sitter-c/bindings/go"
	cpp "github.com/tree-sitter/tree-sitter-cpp/bindings/go"
	golang "github.com/tree-sitter/tree-sitter-go/bindings/go"
	java "github.com/tree-sitter/tree-sitter-java/bindings/go"
	javascript "github.com/tree-sitter/tree-sitter-javascript/bindings/go"
	php "github.com/tree-sitter/tree-sitter-php/bindings/go"
	python "github.com/tree-sitter/tree-sitter-python/bindings/go"
	ruby "github.com/tree-sitter/tree-sitter-ruby/bindings/go"
	rust "github.com/tree-sitter/tree-sitter-rust/bindings/go"
	typescript "github.com/tree-sitter/tree-sitter-typescript/bindings/go"
)

var allocatorSet sync.Once

// useSystemAllocator undoes the Go bindings' default, under which each malloc
// and free of the parser calls into Go and back out to the same C function.
func useSystemAllocator() {
	allocatorSet.Do(func() { C.use_system_allocator() })
}

func grammar(name string) unsafe.Pointer {
	return map[string]func() unsafe.Pointer{
		"bash": bash.Language, "c": c.Language, "cpp": cpp.Language, "csharp": csharp.Language,
		"go": golang.Language, "java": java.Language, "javascript": javascript.Language,
		"kotlin": kotlin.Language, "php": php.LanguagePHP, "python": python.Language,
		"ruby": ruby.Language, "rust": rust.Language,
		"tsx": typescript.LanguageTSX, "typescript": typescript.LanguageTypescript,
	}[name]()
}
