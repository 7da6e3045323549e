package repo

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"memvault/internal/repo/repotest"
)

func TestUsersSettingsChangeNoAnswer(t *testing.T) {
	tree := repotest.New(t)
	tree.Write("v/é.md", "one\n\ntwo\n")
	first := tree.Commit("添加 a note")
	tree.Git("switch", "-qc", "side")
	tree.Write("v/side.md", "side\n")
	tree.Commit("side")
	tree.Git("switch", "-q", "main")
	tree.Git("mv", "v/é.md", "v/b.md")
	tree.Commit("rename\n\nThis reverts commit " + first + ".")
	tree.Git("merge", "-q", "--no-commit", "side")
	tree.Write("v/merge.md", "only the merge has this\n")
	head := tree.Commit("merge")
	tree.Git("notes", "add", "-m", "a git note", first)
	tree.Write("v/draft.md", "draft\n")

	r, ctx := find(t, tree), t.Context()
	answers := func() string {
		var all strings.Builder
		add := func(answer any, err error) {
			if fmt.Fprintln(&all, answer); err != nil {
				t.Error(err)
			}
		}
		history, former, err := r.Log().History(ctx, head, "v/b.md")
		add([]any{history, former}, err)
		add(r.Log().Messages(ctx, "HEAD"))
		add(r.Log().Reverted(ctx, "", head))
		add(r.Log().Touched(ctx, first, head))
		add(r.Log().ReachableBlobs(ctx, "v"))
		add(r.Log().Blame(ctx, "v/b.md", 1, 3))
		add(r.Worktree().Status(ctx, "v"))
		add(r.DiffRenames(ctx, first, head, false))
		add(r.Log().Patches(ctx, []string{first}))
		add(r.Log().FirstCommitTimes(t.Context(), "v"))
		add(r.Log().EverAdded(t.Context(), "v"))
		return all.String()
	}
	want := answers()
	for setting := range strings.FieldsSeq(`
		blame.ignoreRevsFile=.git-blame-ignore-revs blame.showEmail=true color.ui=always core.abbrev=5 core.quotePath=true
		diff.context=9 diff.external=false diff.mnemonicPrefix=true diff.noprefix=true diff.relative=true diff.renames=copies
		diff.suppressBlankEmpty=true format.pretty=oneline grep.patternType=fixed i18n.commitEncoding=GBK i18n.logOutputEncoding=UTF-16
		log.abbrevCommit=true log.date=relative log.decorate=full log.diffMerges=combined log.follow=true log.showRoot=false
		log.showSignature=true status.branch=true status.showStash=true status.showUntrackedFiles=no`) {
		key, value, _ := strings.Cut(setting, "=")
		tree.Git("config", key, value)
	}
	if got := answers(); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
	_, err := r.Worktree().Commit(ctx, Pathspec{Dir: "v"}, "记住")
	if messages, read := r.Log().Messages(ctx, "HEAD^!"); errors.Join(err, read) != nil || messages[0].Subject != "记住" {
		t.Errorf("committed %v: %v", messages, errors.Join(err, read))
	}
}
