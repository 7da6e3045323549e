package event

import "bytes"

// skimmedText is how much of a long string in a tool's result is left.
const skimmedText = 1 << 10

// skim cuts the long strings in a record that holds a tool's result, in place.
// Those are most of a transcript, and finding a quote is a hundred times quicker
// than decoding up to it. It is for the formats that give an exit status first.
func skim(line []byte) []byte {
	isResult := func(mark string) bool { return bytes.Contains(line, []byte(mark)) }
	if len(line) < 2*skimmedText ||
		!isResult(`"tool_use_id":`) && !isResult(`"aggregated_output":`) && !isResult(`"type":"function_call_output"`) {
		return line
	}
	kept, rest := line[:0], line
	for {
		start := bytes.IndexByte(rest, '"') + 1
		length := stringLength(rest[start:])
		if start == 0 || length < 0 {
			return append(kept, rest...)
		}
		text := rest[start : start+length]
		if len(text) > skimmedText && text[0] != '{' {
			// At a space, neither an escape nor a secret is cut in half.
			text = text[:max(0, bytes.LastIndexByte(text[:skimmedText], ' '))]
		}
		kept = append(append(append(kept, rest[:start]...), text...), '"')
		rest = rest[start+length+1:]
	}
}

// stringLength returns where the JSON string that text begins with ends, or -1.
func stringLength(text []byte) int {
	for from := 0; ; from++ {
		quote := bytes.IndexByte(text[from:], '"')
		if quote < 0 {
			return -1
		}
		from += quote
		backslashes := 0
		for backslashes < from && text[from-backslashes-1] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return from
		}
	}
}
