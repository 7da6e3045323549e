package distill

import "memvault/internal/distill/cue"

// The words by which paths and commits show what they are.
var (
	testPaths = cue.List{"test", "tests", "testdata", "spec", "specs", "e2e", "fixtures", "mocks", "snapshots", "conftest"}
	// sidePaths hold no behaviour of the product.
	sidePaths  = cue.List{".md$", ".mdx$", ".rst$", ".txt$", ".adoc$", ".lock$", "-lock.json$", "-lock.yaml$", "go.sum$", ".gitignore$", ".snap$", "^license"}
	buildTexts = cue.List{"^cmakelists", "^requirements", "^constraints"}
	// plainFolders say nothing of what the code in them is about.
	plainFolders = cue.List{
		"src", "lib", "pkg", "internal", "cmd", "app", "apps", "packages", "main", "index", "core", "utils", "util", "common", "java", "mod", "init",
		"helpers", "components", "controllers", "models", "services", "views", "handlers", "styles", "hooks", "pages", "scripts", "sql",
	}

	commitTrailers = cue.List{"^co-authored-by", "^signed-off-by", "generated with", "^change-id", "^reviewed-by", "^fixes #", "^closes #", "^refs"}
	choreTypes     = cue.List{"style", "docs", "test", "tests", "wip"}
	tidyings       = cue.List{"^rename", "^inline", "^document", "^tidy", "^reword", "^clarify", "^release v", "^bump version", "unused", "dead code", "doc comment*", "stale comment*"}
	otherTypes     = cue.List{"chore", "build", "ci", "revert"}
	vagueSubjects  = cue.List{"^wip", "review comment*", "review feedback", "pr feedback", "pr comments", "^address feedback", "^fixup", "^misc*", "^minor", "^various", "^initial commit", "^checkpoint$"}
)
