package hooks

import (
	"bytes"
	"io"
	"os"
)

// An object is one line of what a hook prints.
type object = map[string]any

// A replyFormat is the shape in which an agent takes a hook's reply.
type replyFormat struct {
	// context wraps text for the model. It is nil if the model would not get it.
	context func(text string) object
	// notice adds a line for the person to the output. It is nil if nobody would see it.
	notice func(output []object, line string) []object
	// noticesWait says that a later hook may show a notice that this one cannot.
	noticesWait bool
}

// output returns the lines to print.
func (f replyFormat) output(context, notice string) []object {
	var output []object
	if context != "" && f.context != nil {
		output = append(output, f.context(context))
	}
	if notice != "" && f.notice != nil {
		output = f.notice(output, notice)
	}
	return output
}

// under puts the context under one key.
func under(key string) func(string) object {
	return func(text string) object { return object{key: text} }
}

// nested is the context of Claude Code and of the agents that follow it.
func nested(event string) func(string) object {
	return func(text string) object {
		return object{"hookSpecificOutput": object{"hookEventName": event, "additionalContext": text}}
	}
}

// beside puts the notice under a key of the object that holds the context.
func beside(key string) func([]object, string) []object {
	return func(output []object, line string) []object {
		if len(output) == 0 {
			output = []object{{}}
		}
		output[0][key] = line
		return output
	}
}

// startHolds reports whether text is among the first bytes of a transcript.
func startHolds(transcript string, length int, text string) bool {
	file, err := os.Open(transcript)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	start := make([]byte, length)
	n, _ := io.ReadFull(file, start)
	return bytes.Contains(start[:n], []byte(text))
}
