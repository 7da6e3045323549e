package index

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"memvault/internal/fsutil"
	"memvault/vault"
)

// changes is how the vault differs from the index.
type changes struct {
	toRead   []string // names that are new or edited
	outdated []Doc    // edited or gone
	folders  map[string]fsutil.FileSig
	// listed has the notes in each folder whose signature has changed.
	listed map[string]map[string]bool
	// foldersDiffer says that a folder came, went or changed.
	foldersDiffer bool
}

func (c *changes) empty() bool {
	return !c.foldersDiffer && len(c.outdated) == 0
}

// sweep compares the vault with the index. Only a folder whose signature has
// changed is listed again.
func (ix *Index) sweep() (changes, error) {
	if ix.Documents != nil {
		return ix.sweepDocuments(), nil
	}
	c := changes{folders: map[string]fsutil.FileSig{}, listed: map[string]map[string]bool{}}
	known := map[string][]string{}
	for folder := range ix.folders {
		if folder != "" {
			known[folderOf(folder)] = append(known[folderOf(folder)], folder)
		}
	}
	if err := ix.visitFolder(ix.Folder, known, &c); err != nil {
		return c, err
	}
	c.foldersDiffer = len(c.listed) > 0 || !maps.Equal(c.folders, ix.folders)
	inStep, confirm := ix.watch(c.folders)
	if !c.foldersDiffer && (inStep || ix.Freshness == Hook) {
		return c, nil
	}
	candidates := ix.staleCandidates(&c)
	edited, err := ix.edited(candidates)
	if err != nil {
		return c, err
	}
	for _, d := range edited {
		c.outdated = append(c.outdated, d)
		c.toRead = append(c.toRead, d.Name())
	}
	for folder, unseen := range c.listed {
		for base := range unseen {
			c.toRead = append(c.toRead, path.Join(folder, base))
		}
	}
	if c.empty() {
		confirm()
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
		below = nil
		c.listed[folder] = make(map[string]bool, len(entries))
		for _, entry := range entries {
			name := fsutil.GitSpelling(entry.Name())
			if entry.IsDir() && vault.IsNoteFolder(name) {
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

// staleCandidates records the indexed notes that are gone, strikes the others from
// the listings, and returns those that may have been edited.
func (ix *Index) staleCandidates(c *changes) []Doc {
	var candidates []Doc
	if ix.Freshness != Hook {
		candidates = make([]Doc, 0, Set{ix}.Count())
	}
	if !c.foldersDiffer {
		return slices.AppendSeq(candidates, Set{ix}.All(Filter{}))
	}
	for _, seg := range ix.segments {
		for d := range seg.docs(seg.Live()) {
			folder, base := splitName(seg.Name(d.number))
			_, exists := c.folders[string(folder)]
			listing, listed := c.listed[string(folder)]
			switch {
			case !exists || listed && !listing[string(base)]:
				c.outdated = append(c.outdated, d)
			case listed || ix.Freshness != Hook:
				delete(listing, string(base))
				candidates = append(candidates, d)
			}
		}
	}
	return candidates
}

// edited returns the notes whose files have another signature now. The system
// calls are most of the time of a search, so every core makes some.
func (ix *Index) edited(candidates []Doc) ([]Doc, error) {
	const chunk = 128
	var (
		edited  []Doc
		mu      sync.Mutex
		chunkn  atomic.Int64
		workers workerGroup
	)
	for range min(runtime.GOMAXPROCS(0), 1+len(candidates)/(2*chunk)) {
		workers.Go(func() error {
			sigs := fsutil.NewSigReader(ix.Vault.Dir)
			defer sigs.Close()
			for first := int(chunkn.Add(chunk)) - chunk; first < len(candidates); first = int(chunkn.Add(chunk)) - chunk {
				for _, d := range candidates[first:min(first+chunk, len(candidates))] {
					if s := sigs.Sig(splitName(d.segment.Name(d.number))); s == fsutil.UnknownSig || s != d.segment.Sig(d.number) {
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
