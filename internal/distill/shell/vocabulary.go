package shell

import "memvault/internal/distill/cue"

// The words by which commands and their output show what they are.
var (
	lookers = cue.List{
		"cat", "ls", "head", "tail", "grep", "rg", "find", "fd", "sed", "awk", "wc", "nl", "tree", "stat", "file", "jq", "git", "gh", "diff",
		"echo", "printf", "cd", "pwd", "which", "mkdir", "rm", "cp", "mv", "touch", "chmod", "sort", "uniq", "tee", "test", "xargs", "sleep", "true",
	}
	linters = cue.List{
		"lint*", "fmt", "format", "vet", "clippy", "eslint", "prettier", "ruff", "flake8", "pylint", "black", "rubocop", "gofmt", "staticcheck", "shellcheck", "pre-commit",
	}
	builders    = cue.List{"build", "compile", "tsc", "typecheck", "mypy", "pyright", "cargo check", "^make$"}
	testRunners = cue.List{"test", "tests", "pytest", "unittest", "jest", "vitest", "mocha", "rspec", "phpunit", "ctest", "tox", "nextest", "bats", "make check", "mvn verify"}

	errorWords = cue.List{
		"error", "errors:", "failed to", "failed:", "cannot", "can't", "could not", "unable to", "undefined", "unexpected", "expected", "want", "invalid",
		"not found", "denied", "refused", "timed out", "mismatch", "错误", "エラー",
	}
	// errorNoise is said of any failure, so it finds no note again.
	errorNoise = cue.List{
		"command failed", "task failed", "test failed", "tests failed", "exit code", "exit status", "could not compile", "aborting due to", "^---", "^===",
		"^fail*", "^traceback", "^raise", "^throw", "^at", "^warning", "^npm err*", "^make:", "command not found", "^self", "^assert", "^ok",
	}

	unfinished = cue.List{"running in background", "running in the background", "timed out after"}
)
