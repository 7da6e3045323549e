package templates

import (
	"embed"
	"iter"
	"strings"
)

//go:embed agents/*.js agents/*.md agents/*.plugin.json skills
var agentFiles embed.FS

// AgentFile returns a file that is installed into an agent, such as a plugin.
func AgentFile(name string) string { return embedded("agents/" + name) }

// Pointer returns the lines that tell an agent without memvault of the vault in a folder.
func Pointer(folder string) string {
	return strings.ReplaceAll(AgentFile("pointer.md"), "VAULT", folder)
}

// Skills yields the name and the SKILL.md of each skill.
func Skills() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for _, name := range []string{"mem-search", "smart-explore", "make-plan", "do"} {
			if !yield(name, embedded("skills/"+name+"/SKILL.md")) {
				return
			}
		}
	}
}

func embedded(name string) string {
	data, err := agentFiles.ReadFile(name)
	if err != nil {
		panic(err) // the names are constants
	}
	return string(data)
}
