package index

import (
	"runtime"
	"sync/atomic"
	"time"

	"memvault/index/internal/segment"
	"memvault/internal/fsutil"
	"memvault/vault"
)

const (
	maxWorkers = 4
	// notesPerChunk keeps a folder's notes together in a segment.
	notesPerChunk = 32
	// minNotes are read whatever the deadline, so that a busy machine's first
	// session is not blank.
	minNotes = 3 * notesPerChunk
	// bytesPerBatch are split into terms in one go, since parsing a note in
	// between would push the vocabulary out of the processor's cache.
	bytesPerBatch = 300_000
	// maxSegmentTerms does the same for what building one segment touches.
	maxSegmentTerms  = 150_000
	segmentsPerMerge = 9
)

// add indexes count notes on several cores, in about their order, and stops
// early at a deadline that is not zero.
func (ix *Index) add(count int, read func(i int) (*vault.Note, fsutil.FileSig), deadline time.Time) error {
	return ix.addFiles(count, func(i int) ([]*vault.Note, fsutil.FileSig) {
		if n, s := read(i); n != nil {
			return []*vault.Note{n}, s
		}
		return nil, fsutil.UnknownSig
	}, deadline)
}

// addFiles is add for files that hold any number of notes.
func (ix *Index) addFiles(count int, read func(i int) ([]*vault.Note, fsutil.FileSig), deadline time.Time) error {
	var (
		taken, done atomic.Int64
		workers     workerGroup
	)
	for range min(runtime.GOMAXPROCS(0), maxWorkers, 1+count/fewChanges) {
		workers.Go(func() error {
			b := &builder{index: ix, vocabulary: newVocabulary()}
			for {
				first := int(taken.Add(notesPerChunk)) - notesPerChunk
				late := !deadline.IsZero() && time.Now().After(deadline)
				if first >= count || late && first >= minNotes {
					return b.flush()
				}
				for i := first; i < min(first+notesPerChunk, count); i++ {
					notes, s := read(i)
					for _, n := range notes {
						b.add(n, s)
					}
					if ix.Progress != nil {
						ix.Progress(int(done.Add(1)), count)
					}
				}
				if b.terms > maxSegmentTerms {
					if err := b.flush(); err != nil {
						return err
					}
				}
			}
		})
	}
	return workers.Wait()
}

// A builder makes one segment after another.
type builder struct {
	index      *Index
	unmerged   []*liveSegment
	vocabulary *vocabulary
	batch      []noteFile
	batchBytes int
	documents  []*segment.Document
	terms      int
}

type noteFile struct {
	*vault.Note
	sig fsutil.FileSig
}

func (b *builder) add(n *vault.Note, sig fsutil.FileSig) {
	const besideBody = 200
	b.batch = append(b.batch, noteFile{n, sig})
	b.batchBytes += besideBody + len(n.Body)
	if b.batchBytes > bytesPerBatch {
		b.analyze()
	}
}

func (b *builder) analyze() {
	for _, n := range b.batch {
		d := b.vocabulary.document(n.Note, n.sig)
		b.documents = append(b.documents, d)
		b.terms += len(d.Text.Counts) + len(d.Labels.Counts)
	}
	b.batch, b.batchBytes = nil, 0
}

// flush makes a segment of the notes that were added since the last one.
func (b *builder) flush() error {
	b.analyze()
	if len(b.documents) == 0 {
		return nil
	}
	built, err := segment.Build(b.index.writableDir(), b.documents)
	if err != nil {
		return err
	}
	b.documents, b.terms = nil, 0
	b.unmerged = append(b.unmerged, b.index.swapSegments(nil, built))
	// Left to the end, merging would have every small segment mapped at once.
	if len(b.unmerged) < segmentsPerMerge || !b.index.locked {
		return nil
	}
	due := b.unmerged
	b.unmerged = nil
	return b.index.replace(due)
}

// writableDir returns the folder for new segments, or "" if they must stay in memory.
func (ix *Index) writableDir() string {
	if !ix.locked {
		return ""
	}
	return ix.Dir
}
