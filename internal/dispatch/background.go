package dispatch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"memvault/internal/capture"
	"memvault/internal/drafts"
	"memvault/internal/memory"
	"memvault/internal/proc"
	"memvault/internal/recall"
	"memvault/internal/semantic"
	"memvault/internal/state"
	"memvault/internal/workspace"
)

// StartBackground starts the detached child, which runs Background. Program is
// memvault's own executable: without it, none is started.
func StartBackground(env *memory.Env, program string) {
	if program == "" || env.NoVault != nil || os.Getenv("MEMVAULT_NO_BACKGROUND") != "" {
		return
	}
	args := []string{"distill", "--background", "-C", env.Dir}
	if found, err := workspace.Locate(workspace.Options{Dir: env.Dir}); err != nil || found.Vault.Dir != env.Vault.Dir {
		args = append(args, "--vault", env.Vault.Dir)
	}
	if err := proc.Detach(program, args...); err != nil {
		env.Log.Error("cannot start the distiller", "error", fmt.Errorf("%w; run `memvault distill`", err))
	}
}

// Background is the work of the detached child. It logs what fails. Each step is
// quick when there is nothing to do, and safe to kill.
func Background(ctx context.Context, store *memory.Store) {
	step := func(name string, queue state.Queue, work func() error) {
		if err := store.State.Enqueue(queue, work); err != nil {
			store.Log.Error("cannot "+name, "error", err)
		}
	}
	service := capture.New(store)
	step("distil", state.DistillQueue, func() error { return service.Distill(ctx) })
	step("do the upkeep", state.UpkeepQueue, func() error { return errors.Join(upkeep(ctx, store.Env), service.Prune(time.Hour)) })
	step("ask the model", state.AskQueue, func() error {
		asking := capture.New(store)
		err := asking.Ask(ctx, capture.WhenDue)
		if len(asking.Written()) > 0 {
			err = errors.Join(err, upkeep(ctx, store.Env))
		}
		return err
	})
	// It comes last, since it gives up the process's priority for good.
	step("embed notes", state.EmbedQueue, func() error { return embed(ctx, store.Env) })
}

// upkeep is the work that follows each turn, too slow for a hook.
func upkeep(ctx context.Context, env *memory.Env) error {
	return errors.Join(
		env.State.Collect(env.Now()),
		env.Compact(ctx),
		drafts.TendCopies(ctx, env),
		recall.Prepare(ctx, env),
	)
}

// embed makes the missing vectors, so that nobody feels it.
func embed(ctx context.Context, env *memory.Env) error {
	_, err := env.MissingVectors(ctx, func(embedder *semantic.Embedder, missing []semantic.Pending) error {
		if len(missing) > 0 {
			proc.Yield()
		}
		return embedder.Embed(ctx, missing)
	})
	return err
}
