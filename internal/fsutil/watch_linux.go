package fsutil

import (
	"encoding/binary"
	"errors"
	"runtime"
	"sync"

	"golang.org/x/sys/unix"
)

const watchedEvents = unix.IN_MODIFY | unix.IN_ATTRIB | unix.IN_CLOSE_WRITE | unix.IN_CREATE | unix.IN_DELETE | unix.IN_MOVE

// A Watcher knows whether the files of a folder have changed, without looking at
// each. Its zero value is ready, and it is safe for concurrent use.
//
// Linux queues an event before the call that caused it returns, and Sig empties
// that queue itself. Libraries such as fsnotify pass events on from a goroutine,
// and so cannot say that none is on its way.
type Watcher struct {
	mu    sync.Mutex
	queue int
	// events counts those of each watch. An overflow of the queue counts under -1.
	events map[int]uint64
}

// Sig returns a signature that changes with any file directly in dirs, or
// UnknownSig if they cannot be watched.
func (w *Watcher) Sig(dirs []string) FileSig {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.start() != nil || w.drain() != nil {
		return UnknownSig
	}
	facts := []uint64{w.events[-1]}
	for _, dir := range dirs {
		if !isLocal(dir) {
			return UnknownSig
		}
		// A folder keeps its watch, and one that replaces it gets another.
		watch, err := unix.InotifyAddWatch(w.queue, dir, watchedEvents)
		if err != nil {
			return UnknownSig
		}
		facts = append(facts, uint64(watch), w.events[watch])
	}
	return sigFrom(facts...)
}

func (w *Watcher) start() error {
	if w.events != nil {
		return nil
	}
	queue, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	if err != nil {
		return err
	}
	w.queue, w.events = queue, map[int]uint64{}
	runtime.AddCleanup(w, func(queue int) { _ = unix.Close(queue) }, queue)
	return nil
}

func (w *Watcher) drain() error {
	var buffer [4096]byte
	for {
		n, err := unix.Read(w.queue, buffer[:])
		if errors.Is(err, unix.EAGAIN) {
			return nil
		} else if err != nil {
			return err
		}
		for rest := buffer[:n]; len(rest) > 0; {
			watch, nameLength := int32(binary.NativeEndian.Uint32(rest)), binary.NativeEndian.Uint32(rest[12:])
			w.events[int(watch)]++
			rest = rest[unix.SizeofInotifyEvent+nameLength:]
		}
	}
}

// isLocal reports whether every change to dir goes through this kernel. Over a
// network, or shared with a virtual machine's host, a change may raise no event.
func isLocal(dir string) bool {
	const zfs = 0x2fc12fc1
	var system unix.Statfs_t
	if unix.Statfs(dir, &system) != nil {
		return false
	}
	switch uint32(system.Type) {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC, zfs,
		unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC:
		return true
	}
	return false
}
