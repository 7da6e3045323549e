package templates

import _ "embed" // for the prompts

// The instructions given to a model.
var (
	//go:embed prompts/writer.md
	WriterPrompt string
	//go:embed prompts/rewrite.md
	RewritePrompt string
	//go:embed prompts/merge.md
	MergePrompt string
	//go:embed prompts/judge.md
	JudgePrompt string
)
