package index

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"memvault/internal/fsutil"
	"memvault/vault"
)

// changes is how the vault differs from the index.
type changes struct {
	toRead   []string // names that are new or edited
	outdated []Doc    // edited or gone
	folders  map[string]fsutil.FileSig
	// listed has the notes in each folder whose stamp has changed.
	listed map[string]map[string]bool
	// foldersDiffer says that a folder came, went or changed.
	foldersDiffer bool
}

func (c *changes) empty() bool {
	return !c.foldersDiffer && len(c.outdated) == 0
}

// sweep compares the vault with the index. Only a folder whose stamp has
// changed is listed again.
func (ix *Index) sweep() (changes, error) {
	c := changes{folders: map[string]fsutil.FileSig{}, listed: map[string]map[string]bool{}}
	known := map[string][]string{}
	for folder := range ix.folders {
		if folder != "" {
			known[folderOf(folder)] = append(known[folderOf(folder)], folder)
		}
	}
	if err := ix.visitFolder("", known, &c); err != nil {
		return c, err
	}
	c.foldersDiffer = len(c.listed) > 0 || !maps.Equal(c.folders, ix.folders)
	if ix.Freshness == Hook && !c.foldersDiffer {
		return c, nil
	}
	suspects := ix.suspects(&c)
	edited, err := ix.edited(suspects)
	if err != nil {
		return c, err
	}
	for _, d := range edited {
		c.outdated, c.toRead = append(c.outdated, d), append(c.toRead, d.Name())
	}
	for folder, unseen := range c.listed {
		for base := range unseen {
			c.toRead = append(c.toRead, path.Join(folder, base))
		}
	}
	return c, nil
}

func (ix *Index) visitFolder(folder string, known map[string][]string, c *changes) error {
	dir := ix.Vault.Path(folder)
	s := fsutil.SettledSig(dir)
	below := known[folder]
	if s == fsutil.UnknownSig || s != ix.folders[folder] {
		entries, err := listFolder(dir)
		// A folder that is gone or closed to us has no notes, unless it is the vault.
		if folder != "" && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission)) {
			return nil
		} else if err != nil {
			return err
		}
		below, c.listed[folder] = nil, make(map[string]bool, len(entries))
		for _, entry := range entries {
			if name := fsutil.GitSpelling(entry.Name()); entry.IsDir() && vault.IsNoteFolder(name) {
				below = append(below, path.Join(folder, name))
			} else if entry.Type().IsRegular() && vault.IsNoteFile(name) {
				c.listed[folder][name] = true
			}
		}
	}
	c.folders[folder] = s
	for _, child := range below {
		if err := ix.visitFolder(child, known, c); err != nil {
			return err
		}
	}
	return nil
}

// listFolder is os.ReadDir without the sorting.
func listFolder(dir string) ([]os.DirEntry, error) {
	f, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	return f.ReadDir(-1)
}

// suspects records the indexed notes that are gone, strikes the others from
// the listings, and returns those that may have been edited.
func (ix *Index) suspects(c *changes) []Doc {
	var suspects []Doc
	if ix.Freshness != Hook {
		suspects = make([]Doc, 0, Set{ix}.Count())
	}
	for _, p := range ix.parts {
		for d := range p.docs(p.live()) {
			folder, base := splitName(p.name(d.number))
			_, exists := c.folders[string(folder)]
			listing, listed := c.listed[string(folder)]
			switch {
			case !exists || listed && !listing[string(base)]:
				c.outdated = append(c.outdated, d)
			case listed || ix.Freshness != Hook:
				delete(listing, string(base))
				suspects = append(suspects, d)
			}
		}
	}
	return suspects
}

// edited returns the notes whose files have another stamp now. The system
// calls are most of the time of a search, so every core makes some.
func (ix *Index) edited(suspects []Doc) ([]Doc, error) {
	const take = 128
	var (
		edited  []Doc
		mu      sync.Mutex
		taken   atomic.Int64
		workers errgroup.Group
	)
	for range min(runtime.GOMAXPROCS(0), 1+len(suspects)/(2*take)) {
		goGuarded(&workers, func() error {
			stamper := fsutil.NewSigReader(ix.Vault.Dir)
			defer stamper.Close()
			for first := int(taken.Add(take)) - take; first < len(suspects); first = int(taken.Add(take)) - take {
				for _, d := range suspects[first:min(first+take, len(suspects))] {
					if s := stamper.Sig(splitName(d.part.name(d.number))); s == fsutil.UnknownSig || s != d.part.stamp(d.number) {
						mu.Lock()
						edited = append(edited, d)
						mu.Unlock()
					}
				}
			}
			return nil
		})
	}
	err := workers.Wait()
	return edited, err
}

func splitName(name []byte) (folder, base []byte) {
	at := bytes.LastIndexByte(name, '/')
	return name[:max(at, 0)], name[at+1:]
}
