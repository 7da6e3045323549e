package wiring

import (
	"reflect"
	"slices"
	"strings"
)

// alike reports whether two decoded entries differ at most in where the
// memvault binary is and which folder it is pointed at.
func alike(a, b any) bool {
	return reflect.DeepEqual(placeless(a), placeless(b))
}

func placeless(v any) any {
	switch v := v.(type) {
	case map[string]any:
		out := make(map[string]any, len(v))
		for key, value := range v {
			out[key] = placeless(value)
		}
		return out
	case []any:
		out := make([]any, len(v))
		for i, value := range v {
			if i == 0 || v[i-1] != "-C" {
				out[i] = placeless(value)
			}
		}
		return out
	case string:
		return bareProgram(v)
	}
	return v
}

// bareProgram drops the folder of the memvault binary from its path, or from a
// hook command that starts with that path as one shell word.
func bareProgram(s string) string {
	program, args, isHook := strings.Cut(s, " hook ")
	if isHook {
		args = " hook " + args
		program = strings.TrimPrefix(program, "& ") // PowerShell's call operator
		if !strings.HasPrefix(program, "'") && strings.Contains(program, " ") {
			return s
		}
	}
	name := program[strings.LastIndexAny(program, `/\`)+1:]
	if strings.TrimSuffix(strings.Trim(name, "'"), ".exe") != "memvault" {
		return s
	}
	return "memvault" + args
}

// callsHook reports whether a decoded entry runs `memvault hook` in any way.
func callsHook(v any) bool {
	switch v := v.(type) {
	case map[string]any:
		for _, value := range v {
			if callsHook(value) {
				return true
			}
		}
	case []any:
		return slices.ContainsFunc(v, callsHook)
	case string:
		program, _, found := strings.Cut(v, " hook ")
		return found && strings.HasSuffix(strings.TrimSuffix(strings.TrimRight(program, `'"`), ".exe"), "memvault")
	}
	return false
}
