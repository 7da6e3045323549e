package state

import (
	"errors"
	"path/filepath"
	"time"

	"memvault/internal/fsutil"
)

// A Lock guards part of a state folder against other processes.
//
// Whoever holds several takes them in the order below, after at most one Queue.
// The locks that the index, the vectors and each journal keep in their own
// folders come last.
type Lock string

// The locks, in order.
const (
	// AskLock lets one process at a time ask a model.
	AskLock Lock = "ask.lock"
	// DistillLock guards the state of all sessions, so that no two processes write the same note.
	DistillLock Lock = "distill.lock"
	// WriteLock is held by a transaction. Each vault has its own.
	WriteLock Lock = "write.lock"
	// InjectLock keeps the hooks of parallel tool calls from injecting the same note.
	InjectLock Lock = "inject.lock"
	// KeysLock guards the lists of public keys.
	KeysLock    Lock = "recipients.lock"
	upgradeLock Lock = "upgrade.lock"
)

// LockFile returns the file of a lock.
func (d Dir) LockFile(l Lock) string {
	if l == WriteLock {
		return filepath.Join(d.own, string(l))
	}
	return d.shared(string(l))
}

// Lock takes a lock, or returns fsutil.ErrLocked once it has waited for wait.
func (d Dir) Lock(l Lock, wait time.Duration) (unlock func(), err error) {
	return fsutil.Lock(d.LockFile(l), wait)
}

// A Queue lets one detached child at a time do one kind of work.
type Queue string

// The queues. Those for upkeep and embedding are each vault's own.
const (
	DistillQueue Queue = "distill.queue"
	AskQueue     Queue = "ask.queue"
	UpkeepQueue  Queue = "upkeep.lock"
	EmbedQueue   Queue = "embed.lock"
)

// Enqueue does work in its turn, unless another process is already waiting to:
// that one will find all that this one would have.
func (d Dir) Enqueue(q Queue, work func() error) error {
	const longestWait = time.Hour
	file := d.shared(string(q))
	if q == UpkeepQueue || q == EmbedQueue {
		file = filepath.Join(d.own, string(q))
	}
	leaveQueue, err := fsutil.Lock(file+".next", 0)
	if errors.Is(err, fsutil.ErrLocked) {
		return nil
	} else if err != nil {
		return err
	}
	unlock, err := fsutil.Lock(file, longestWait)
	leaveQueue()
	if err != nil {
		return err
	}
	defer unlock()
	return work()
}
