package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"memvault/internal/config"
	"memvault/internal/keys"
	"memvault/internal/memory"
	"memvault/vault"
)

func newKeyCommand(app *app) *cobra.Command {
	return parent("key", "Say who can read encrypted notes",
		newKeyShowCommand(app), newKeyListCommand(app), newKeyAddCommand(app),
		newKeyAcceptCommand(app), newKeyRemoveCommand(app), newKeyDecryptCommand(app))
}

func newKeyShowCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use: "show", Short: "Print your public key, making a key if you have none", Args: cobra.NoArgs,
		RunE: app.withEnv(func(_ context.Context, env *memory.Env, _ []string) error {
			own, err := env.Keys.Own()
			if err != nil {
				return err
			}
			return app.print(own, own.Key)
		}),
	}
}

func newKeyListCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use: "list", Short: "List the vault's public keys, and whether you have accepted each", Args: cobra.NoArgs,
		RunE: app.withStore(func(_ context.Context, store *memory.Store, _ []string) error {
			listed, err := store.Keys.Recipients()
			if err != nil {
				return err
			}
			var text strings.Builder
			for _, r := range listed {
				state := "pending"
				if r.Own {
					state = "yours"
				} else if r.Accepted {
					state = "accepted"
				}
				fmt.Fprintf(&text, "%-8s  %s\n", state, r)
			}
			return app.print(append([]keys.Recipient{}, listed...), text.String())
		}),
	}
}

func newKeyAddCommand(app *app) *cobra.Command {
	var name string
	cmd := &cobra.Command{
		Use:   "add [KEY|FILE]...",
		Short: "List public keys in the vault, along with your own",
		Long: `List age or SSH public keys in the vault's recipients.txt, and accept them.
New notes are encrypted to them; "memvault reencrypt" does the same for old ones.`,
		Example: `  memvault key add
  memvault key add ~/Downloads/id_ed25519.pub --name ci`,
		RunE: app.withStore(func(ctx context.Context, store *memory.Store, args []string) error {
			var recipients []keys.Recipient
			for i, arg := range args {
				data, err := os.ReadFile(app.path(arg))
				if err != nil {
					data = []byte(arg)
				}
				found, err := keys.ParseRecipients(data)
				if err != nil {
					return fmt.Errorf("argument %d: %w", i+1, err) // which may be a private key
				}
				recipients = append(recipients, found...)
			}
			for i := range recipients {
				recipients[i].Name = cmp.Or(name, recipients[i].Name)
			}
			err := store.Update(ctx, func(tx *memory.Tx) error { return tx.AddKeys(recipients...) })
			if err == nil && len(args) == 0 {
				app.sayf("your key is listed; to read older notes, push it and have a key holder accept it and re-encrypt")
			} else if err == nil {
				app.sayf("listed; run `memvault reencrypt` to open the existing notes to them")
			}
			return err
		}),
	}
	cmd.Flags().StringVar(&name, "name", "", "say whose the keys are, with a `NAME`")
	return cmd
}

func newKeyAcceptCommand(app *app) *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:   "accept [KEY|NAME]...",
		Short: "Encrypt to keys that arrived through git",
		Long: `Accept keys that the vault lists, for this clone. Whoever can change the
repository can list one under any name, so check a key with its owner first.
Without arguments, ask about each.`,
		RunE: app.withStore(func(ctx context.Context, store *memory.Store, args []string) error {
			chosen, err := store.Keys.Find(args...)
			if len(args) == 0 {
				chosen, err = pendingKeys(app, store, all)
			}
			if err != nil || len(chosen) == 0 {
				return err
			}
			for _, r := range chosen {
				app.sayf("accepting %s", r)
			}
			return store.Update(ctx, func(tx *memory.Tx) error { return tx.AddKeys(chosen...) })
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "accept every pending key without asking")
	return cmd
}

func pendingKeys(app *app, store *memory.Store, all bool) (chosen []keys.Recipient, err error) {
	pending, err := store.Keys.Pending()
	if err != nil || all || len(pending) == 0 {
		return pending, err
	}
	if !app.interactive() {
		return nil, usagef("name a key from `memvault key list`, or give --all")
	}
	for _, r := range pending {
		answer, err := app.ask("Encrypt to " + r.String() + "? [y/N]")
		if err != nil {
			return nil, err
		}
		if isYes(answer) {
			chosen = append(chosen, r)
		}
	}
	return chosen, nil
}

func newKeyRemoveCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use: "remove KEY|NAME...", Short: "Take public keys off the vault's list", Args: cobra.MinimumNArgs(1),
		RunE: app.withStore(func(ctx context.Context, store *memory.Store, args []string) error {
			gone, err := store.Keys.Find(args...)
			if err != nil {
				return err
			}
			if err := store.Update(ctx, func(tx *memory.Tx) error { return tx.RemoveKeys(gone...) }); err != nil {
				return err
			}
			app.sayf("removed; run `memvault reencrypt`. The versions in git history stay readable with that key")
			return nil
		}),
	}
}

func newKeyDecryptCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:   "decrypt FILE",
		Short: "Print an encrypted note's text, for git diff",
		Long:  "Print an encrypted note's text, or else that it is locked: a failure would stop git.",
		Args:  cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			stored, err := os.ReadFile(app.path(args[0]))
			if err != nil {
				return err
			}
			var identities keys.Identities
			if settings, err := config.Load(""); err == nil {
				identities.Files = settings.Identities
			}
			text, err := identities.Decrypt(stored)
			if err != nil {
				text = fmt.Appendf(nil, "Locked note %s: %v\n", vault.DigestOf(stored).String()[:8], err)
			}
			_, err = app.stdout.Write(text)
			return err
		},
	}
}
