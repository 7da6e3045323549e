package shell

import (
	"slices"
	"testing"
)

func TestCommits(t *testing.T) {
	for line, want := range map[string][]string{
		`git commit -am "Fix the total"`:                                  {"Fix the total"},
		`git add -A && env X=1 git -C web commit -m One -m 'Two words'`:   {"One\n\nTwo words"},
		"git commit -m \"$(cat <<'EOF'\nSubject\n\nIt's why.\nEOF\n)\"":   {"Subject\n\nIt's why."},
		"git commit -F - <<EOF\nFrom input\nEOF":                          {"From input"},
		`(cd web; git commit --message=Inner); git commit --amend`:        {"Inner", ""},
		`git log --grep commit; echo git commit -m no; grep "git commit"`: nil,
		`git commit -m "never closed`:                                     nil,
	} {
		var got []string
		for _, commit := range Commits(line) {
			got = append(got, commit.Message)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestCommitsThatSkipHooks(t *testing.T) {
	got := Commits("git commit -m a; git commit --no-verify -m b")
	if !slices.Equal(got, []Commit{{Message: "a"}, {Message: "b", Unverified: true}}) {
		t.Errorf("got %v", got)
	}
}

func TestCommitBranch(t *testing.T) {
	for output, want := range map[string]string{
		"Switched to a new branch 'a/b'\n[a/b 1a2b3c4] Fix\n 1 file changed": "a/b",
		"[main (root-commit) 1a2b3c4] Start":                                 "main",
		"[detached HEAD 1a2b3c4] Try":                                        "",
	} {
		if got := CommitBranch(output); got != want {
			t.Errorf("%q: got %q, want %q", output, got, want)
		}
	}
}
