package drafts

import (
	"context"
	"maps"
	"slices"
	"strings"

	"memvault/internal/memory"
	"memvault/vault"
)

// TrackedInbox returns a digest of which files of the inbox git holds, for UntrackInbox.
func TrackedInbox(ctx context.Context, e *memory.Env) (vault.Digest, error) {
	_, digest, err := trackedInbox(ctx, e)
	return digest, err
}

func trackedInbox(ctx context.Context, e *memory.Env) (paths []string, digest vault.Digest, err error) {
	if _, err := e.RequireTracked(); err != nil {
		return nil, digest, err
	}
	tracked, err := e.Repo.Worktree().Tracked(ctx, e.PathOf(vault.Inbox))
	paths = slices.Sorted(maps.Keys(tracked))
	return paths, vault.DigestOf([]byte(strings.Join(paths, "\x00"))), err
}

// UntrackInbox makes git let go of the inbox, with a commit if the last one holds
// any of it. The notes stay as they are. It refuses if git holds other files there than were seen.
func UntrackInbox(ctx context.Context, s *memory.Store, seen vault.Digest) (undo func(context.Context) error, err error) {
	if s.Config.ReadOnly != nil {
		return nil, s.Config.ReadOnly
	}
	paths, digest, err := trackedInbox(ctx, s.Env)
	if err != nil {
		return nil, err
	}
	inbox := s.PathOf(vault.Inbox)
	if digest != seen {
		return nil, &memory.ChangedError{Path: "what git holds of " + inbox}
	}
	untracked, err := s.Repo.Worktree().Untrack(ctx, inbox, "Stop tracking the inbox")
	if err != nil {
		return nil, err
	}
	saveCopiesAt(s, paths)
	return func(ctx context.Context) error { return s.Repo.Worktree().Retrack(ctx, untracked) }, nil
}
