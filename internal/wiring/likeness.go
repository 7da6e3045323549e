package wiring

import (
	"reflect"
	"slices"
	"strings"

	"memvault/internal/textutil"
)

// laterKeys are keys of a server's entry that an earlier release did not write.
var laterKeys = [...]string{"deferTools", "omit_tools_from"}

// alike reports whether an entry that was found is still ours: whether it differs
// from the wanted one at most in where the memvault binary is, which folder it
// is pointed at, and what changes between releases.
func alike(found, want any) bool {
	found, want = placeless(found), placeless(want)
	foundKeys, _ := found.(map[string]any)
	wantKeys, _ := want.(map[string]any)
	for _, key := range laterKeys {
		if foundKeys[key] == nil {
			delete(wantKeys, key)
		}
	}
	return reflect.DeepEqual(found, want)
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
		var out []any
		for i, value := range v {
			if text, _ := value.(string); !strings.HasPrefix(text, "MEMVAULT_") && (i == 0 || v[i-1] != "-C") {
				out = append(out, placeless(value))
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
		if strings.Contains(quotedText().ReplaceAllString(program, ""), " ") {
			return s
		}
	}
	name := program[strings.LastIndexAny(program, `/\`)+1:]
	if strings.TrimSuffix(strings.Trim(name, "'"), ".exe") != "memvault" {
		return s
	}
	return "memvault" + args
}

var quotedText = textutil.LazyRegexp(`'[^']*'|"[^"]*"`)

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
