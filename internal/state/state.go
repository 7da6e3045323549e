// Package state owns what memvault keeps on this machine beside the notes:
// where each file is, which lock guards it, and how long it lasts.
//
// A repository has one state folder, with mode 0700, for all its work trees:
//
//	version                  of this layout
//	log, log.old
//	removed                  ids that must not come back
//	unhelpful                an id for each time that a note was no help
//	accepted-recipients.txt  public keys that the user accepted
//	wiring.json              what init did to agents' settings
//	recall-costs             a line for each injection
//	journal/                 package journal's
//	sessions/injected/KEY    what a session has been given; expires
//	sessions/warned/KEY      the edits that it has had checked, by hashes; expires
//	sessions/subject/KEY     what it has been about, by hashes and ids; expires
//	sessions/log/KEY         what memory did in a session, by ids; expires
//	sessions/postponed/KEY   a session start that waits for a hook; expires
//	vectors/MODEL/           package vectors'; a cache
//	copies/ID/               a vault's uncommitted notes; outlives its work tree
//	discarded/ID/            those that prune took; expires
//	worktrees/ID/            one vault's; deleted with its work tree
//	  .origin                where that work tree is
//	  written                ids that capture and imports wrote
//	  config.yaml            a copy of the team's settings
//	  workflows.json         what init did to workflows and AGENTS.md
//	  shown-*                when agents last saw private notes
//	  index/                 package index's; a cache
//	  inbox-index/           the same of the inbox alone, for other work trees
//	  documents-index/       the same of the documents in `sources`
//	  git/                   what git has said; a cache that expires
//
// Lock files lie beside what they guard. See Lock for their order.
package state

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"memvault/vault"
)

const (
	program       = "memvault"
	worktreesDir  = "worktrees"
	wiringFile    = "wiring.json"
	copiesDir     = "copies"
	indexDir      = "index"
	gitCacheDir   = "git"
	inboxIndexDir = "inbox-index"
	documentsDir  = "documents-index"
	discardedDir  = "discarded"
	injectedDir   = "sessions/injected"
	activityDir   = "sessions/log"
	postponedDir  = "sessions/postponed"
	warnedDir     = "sessions/warned"
	subjectDir    = "sessions/subject"
)

// A Dir is a state folder, as one vault uses it. Asking for a path creates nothing.
type Dir struct {
	// Root serves every work tree of the repository, and outlives them.
	Root string
	// own is for this vault alone.
	own string
}

// InRepo returns the state of a vault in the repository with git's common directory.
func InRepo(commonDir, vaultDir string) Dir {
	// A relative key keeps the state when the repository is moved.
	key, _ := filepath.Rel(commonDir, vaultDir)
	root := filepath.Join(commonDir, program)
	return Dir{Root: root, own: filepath.Join(root, worktreesDir, vault.DeriveID(cmp.Or(key, vaultDir)))}
}

// InCache returns the state of a vault that is in no repository.
func InCache(vaultDir string) Dir {
	cache, err := os.UserCacheDir()
	if err != nil {
		cache = filepath.Join(vaultDir, ".cache")
	}
	return At(filepath.Join(cache, program, "vaults", vault.DeriveID(vaultDir)))
}

// At returns the state folder at root, which serves one vault.
func At(root string) Dir {
	return Dir{Root: root, own: root}
}

// ErrNoCache is returned for a path in the user's cache folder if there is none.
var ErrNoCache = errors.New("there is no cache folder; set HOME")

// ModelDir returns the folder of the user's embedding model.
func ModelDir() (string, error) { return userCache("model") }

// MirrorDir returns the folder of the user's mirror of a remote project.
func MirrorDir(key string) (string, error) { return userCache("mirrors", key) }

// UsageFile returns the file that counts the tokens which the user has spent.
func UsageFile() (string, error) { return userCache("usage.json") }

// SpendingNoticeFile returns the file that says that the user has been told what the writer spends.
func SpendingNoticeFile() (string, error) { return userCache("spending-told") }

// UserWiringFile returns the record of what init did to the user's own agents' settings.
func UserWiringFile() (string, error) {
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, program, wiringFile), err
}

func userCache(names ...string) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", ErrNoCache
	}
	return filepath.Join(cache, program, filepath.Join(names...)), nil
}

func (d Dir) shared(names ...string) string { return filepath.Join(d.Root, filepath.Join(names...)) }

// JournalDir returns the folder of the sessions' journals.
func (d Dir) JournalDir() string { return d.shared("journal") }

// VectorsDir returns the folder that has a folder of vectors for each model.
func (d Dir) VectorsDir() string { return d.shared("vectors") }

// AcceptedKeysFile returns the list of the public keys that the user accepted.
func (d Dir) AcceptedKeysFile() string { return d.shared("accepted-recipients.txt") }

// WiringFile returns the record of what init did to agents' settings.
func (d Dir) WiringFile() string { return d.shared(wiringFile) }

// RecallCostsFile returns the record of what injections have cost.
func (d Dir) RecallCostsFile() string { return d.shared("recall-costs") }

// InjectedFile returns the record of what a session has been given.
func (d Dir) InjectedFile(session string) string {
	return d.shared(injectedDir, vault.DeriveID(session))
}

// SubjectFile returns the record of what a session has been about.
func (d Dir) SubjectFile(session string) string {
	return d.shared(subjectDir, vault.DeriveID(session))
}

// WarnedFile returns the record of the edits that a session has had checked.
func (d Dir) WarnedFile(session string) string {
	return d.shared(warnedDir, vault.DeriveID(session))
}

// ActivityFile returns the record of what memory did in a session.
func (d Dir) ActivityFile(session string) string {
	return d.shared(activityDir, vault.DeriveID(session))
}

// ActivityFiles returns those of all sessions, the latest to be written first.
func (d Dir) ActivityFiles() []string {
	written := map[string]time.Time{}
	entries, _ := os.ReadDir(d.shared(activityDir))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			written[d.shared(activityDir, entry.Name())] = info.ModTime()
		}
	}
	return slices.SortedFunc(maps.Keys(written), func(a, b string) int {
		return cmp.Or(written[b].Compare(written[a]), cmp.Compare(a, b))
	})
}

// PostponedFile returns where a session's start waits for a hook that can inject.
func (d Dir) PostponedFile(agent, session string) string {
	return d.shared(postponedDir, vault.DeriveID(agent+"/"+session))
}

// IndexDir returns the folder of the vault's index.
func (d Dir) IndexDir() string { return filepath.Join(d.own, indexDir) }

// GitCacheDir returns the folder of what git has said about the vault.
func (d Dir) GitCacheDir() string { return filepath.Join(d.own, gitCacheDir) }

// WatchFile returns what the last check of a session's edit of a file looked for.
func (d Dir) WatchFile(session, file string) string {
	return filepath.Join(d.GitCacheDir(), "watches", vault.DeriveID(session, file))
}

// ReviewCacheFile returns the list of the blobs that review need not read.
func (d Dir) ReviewCacheFile() string { return filepath.Join(d.GitCacheDir(), "not-decisions") }

// SettingsCopy returns the copy of the team's settings.
func (d Dir) SettingsCopy() string { return filepath.Join(d.own, "config.yaml") }

// CommittedSettingsFile returns the cache of the team's settings as git has them,
// for a default branch of that name.
func (d Dir) CommittedSettingsFile(defaultBranch string) string {
	return filepath.Join(d.GitCacheDir(), "settings-"+vault.DeriveID(defaultBranch))
}

// DocumentsIndexDir returns the folder of the index of the documents that are read where they lie.
func (d Dir) DocumentsIndexDir() string { return filepath.Join(d.own, documentsDir) }

// InboxIndexDir returns the folder of the index through which other work trees search the vault's inbox.
func (d Dir) InboxIndexDir() string { return filepath.Join(d.own, inboxIndexDir) }

// WorkflowsFile returns the record of what init did to workflows and AGENTS.md.
func (d Dir) WorkflowsFile() string { return filepath.Join(d.own, "workflows.json") }

// Reset forgets an earlier vault in the same place, for one that is made anew.
// What was imported into that one may be imported again.
func (d Dir) Reset() error {
	return errors.Join(removeIfExists(string(d.Written())), removeIfExists(d.SettingsCopy()))
}
