package mcp

import (
	"encoding/json"
	"path/filepath"
	"slices"

	"memvault/internal/fsutil"
	"memvault/internal/memory"
	"memvault/internal/proc"
	"memvault/internal/repo"
)

// whereTheWorkIs returns the Env of the worktree that a call is about. A client
// starts its server once, and its session may move on to another worktree.
func whereTheWorkIs(env *memory.Env, arguments []byte) *memory.Env {
	if env.Repo == nil || len(env.Repo.OtherWorktrees()) == 0 {
		return env
	}
	dir := fsutil.ExpandHome(env.Journals().TreeOf(proc.Caller()))
	var named struct{ Files list }
	_ = json.Unmarshal(arguments, &named) // the tool reports what does not fit
	if i := slices.IndexFunc(named.Files, filepath.IsAbs); i >= 0 {
		dir = filepath.Dir(named.Files[i])
	}
	if dir == "" {
		return env
	}
	other, err := repo.Find(dir)
	if err != nil || other.CommonDir != env.Repo.CommonDir || other.Root == env.Root {
		return env
	}
	if moved, err := memory.Load(env.Options.In(other.Root, "")); err == nil && moved.NoVault == nil {
		return moved
	}
	return env
}
