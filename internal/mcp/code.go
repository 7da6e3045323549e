package mcp

import (
	"cmp"
	"encoding/json"

	"memvault/internal/explore"
	"memvault/internal/memory"
)

func codeTools() []tool {
	file := param{name: "file_path", kind: text, required: true}
	return []tool{{
		name:        "smart_search",
		description: "Source code, not memory: find declarations by name.",
		params: []param{
			{name: "query", kind: text, required: true},
			{name: "path", kind: text},
			{name: "max_results", kind: number},
			{name: "file_pattern", kind: text},
		},
		run: with(smartSearch),
	}, {
		name:        "smart_outline",
		description: "A source file's declarations, without bodies.",
		params:      []param{file},
		run:         with(smartOutline),
	}, {
		name:        "smart_unfold",
		description: "The source of one declaration.",
		params:      []param{file, {name: "symbol_name", kind: text, required: true}},
		run:         with(smartUnfold),
	}}
}

type codeArgs struct {
	Query, Path string
	MaxResults  json.Number `json:"max_results"`
	FilePattern string      `json:"file_pattern"`
	FilePath    string      `json:"file_path"`
	SymbolName  string      `json:"symbol_name"`
}

func smartSearch(c call, args codeArgs) (string, error) {
	symbols, err := memory.Code(c.env).Search(c.ctx, explore.Search{
		Query: args.Query, Path: args.Path, FilePattern: args.FilePattern, Limit: count(args.MaxResults, 0, maxRows),
	})
	return cmp.Or(explore.Text(symbols), "No declaration matches."), err
}

func smartOutline(c call, args codeArgs) (string, error) {
	outline, err := memory.Outline(c.ctx, c.env, args.FilePath)
	if err != nil {
		return "", err
	}
	return outline.String(), nil
}

func smartUnfold(c call, args codeArgs) (string, error) {
	outline, err := memory.Outline(c.ctx, c.env, args.FilePath)
	if err != nil {
		return "", err
	}
	symbols, err := outline.Unfold(args.SymbolName)
	return explore.Text(symbols), err
}
