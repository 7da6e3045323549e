package distill

// The words by which commands, their output and paths show what they are.
var (
	lookers = cues{
		"cat", "ls", "head", "tail", "grep", "rg", "find", "fd", "sed", "awk", "wc", "nl", "tree", "stat", "file", "jq", "git", "gh", "diff",
		"echo", "printf", "cd", "pwd", "which", "mkdir", "rm", "cp", "mv", "touch", "chmod", "sort", "uniq", "tee", "test", "xargs", "sleep", "true",
	}
	linters = cues{
		"lint*", "fmt", "format", "vet", "clippy", "eslint", "prettier", "ruff", "flake8", "pylint", "black", "rubocop", "gofmt", "staticcheck", "shellcheck", "pre-commit",
	}
	builders    = cues{"build", "compile", "tsc", "typecheck", "mypy", "pyright", "cargo check", "^make$"}
	testRunners = cues{"test", "tests", "pytest", "unittest", "jest", "vitest", "mocha", "rspec", "phpunit", "ctest", "tox", "nextest", "bats", "make check", "mvn verify"}

	errorWords = cues{
		"error", "errors:", "failed to", "failed:", "cannot", "can't", "could not", "unable to", "undefined", "unexpected", "expected", "want", "invalid",
		"not found", "denied", "refused", "timed out", "mismatch", "错误", "エラー",
	}
	// errorNoise is said of any failure, so it finds no note again.
	errorNoise = cues{
		"command failed", "task failed", "test failed", "tests failed", "exit code", "exit status", "could not compile", "aborting due to", "^---", "^===",
		"^fail*", "^traceback", "^raise", "^throw", "^at", "^warning", "^npm err*", "^make:", "command not found", "^self", "^assert", "^ok",
	}

	unfinished = cues{"running in background", "running in the background", "timed out after"}

	testPaths = cues{"test", "tests", "testdata", "spec", "specs", "e2e", "fixtures", "mocks", "snapshots", "conftest"}
	// sidePaths hold no behaviour of the product.
	sidePaths  = cues{".md$", ".mdx$", ".rst$", ".txt$", ".adoc$", ".lock$", "-lock.json$", "-lock.yaml$", "go.sum$", ".gitignore$", ".snap$", "^license"}
	buildTexts = cues{"^cmakelists", "^requirements", "^constraints"}
	// plainFolders say nothing of what the code in them is about.
	plainFolders = cues{
		"src", "lib", "pkg", "internal", "cmd", "app", "apps", "packages", "main", "index", "core", "utils", "util", "common", "java", "mod", "init",
		"helpers", "components", "controllers", "models", "services", "views", "handlers", "styles", "hooks", "pages", "scripts", "sql",
	}

	commitTrailers = cues{"^co-authored-by", "^signed-off-by", "generated with", "^change-id", "^reviewed-by", "^fixes #", "^closes #", "^refs"}
	choreTypes     = cues{"style", "docs", "test", "tests", "wip"}
	tidyings       = cues{"^rename", "^inline", "^document", "^tidy", "^reword", "^clarify", "^release v", "^bump version", "unused", "dead code", "doc comment*", "stale comment*"}
	otherTypes     = cues{"chore", "build", "ci", "revert"}
	vagueSubjects  = cues{"^wip", "review comment*", "review feedback", "pr feedback", "pr comments", "^address feedback", "^fixup", "^misc*", "^minor", "^various", "^initial commit", "^checkpoint$"}
)
