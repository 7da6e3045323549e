package mcp

import (
	"encoding/json"
	"math"
	"strconv"

	"memvault/internal/why"
)

func whyTool() tool {
	return tool{
		name:        "why",
		description: "Memory notes on a file or line. Ask before changing odd code.",
		params:      []param{{name: "path", kind: text, required: true}, {name: "line", kind: number}},
		run:         with(notesBehind),
	}
}

type whyArgs struct {
	Path string
	Line json.Number
}

func notesBehind(c call, args whyArgs) (string, error) {
	if line := count(args.Line, 0, math.MaxInt32); line > 0 {
		args.Path += ":" + strconv.Itoa(line)
	}
	notes, err := why.Notes(c.ctx, c.env, args.Path, 0)
	return c.rows(notes), err
}
