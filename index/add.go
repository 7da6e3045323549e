package index

import (
	"runtime"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"memvault/internal/fsutil"
	"memvault/vault"
)

const (
	mostWorkers = 4
	// notesPerTake keeps a folder's notes together in a part.
	notesPerTake = 32
	// leastNotes are read whatever the deadline, so that a busy machine's first
	// session is not blank.
	leastNotes = 3 * notesPerTake
	// bytesPerBatch are split into terms in one go, since parsing a note in
	// between would push the vocabulary out of the processor's cache.
	bytesPerBatch = 300_000
	// maxPartTerms does the same for what building one part touches.
	maxPartTerms  = 150_000
	partsPerMerge = 9
)

// add indexes count notes on several cores, in about their order, and stops
// early at a deadline that is not zero.
func (ix *Index) add(count int, read func(i int) (*vault.Note, fsutil.FileSig), deadline time.Time) error {
	var (
		taken, done atomic.Int64
		workers     errgroup.Group
	)
	for range min(runtime.GOMAXPROCS(0), mostWorkers, 1+count/fewChanges) {
		goGuarded(&workers, func() error {
			b := &builder{index: ix, vocabulary: newVocabulary()}
			for {
				first := int(taken.Add(notesPerTake)) - notesPerTake
				if first >= count || first >= leastNotes && !deadline.IsZero() && time.Now().After(deadline) {
					return b.finishPart()
				}
				for i := first; i < min(first+notesPerTake, count); i++ {
					if n, s := read(i); n != nil {
						b.add(n, s)
					}
					if ix.Progress != nil {
						ix.Progress(int(done.Add(1)), count)
					}
				}
				if b.terms > maxPartTerms {
					if err := b.finishPart(); err != nil {
						return err
					}
				}
			}
		})
	}
	return workers.Wait()
}

// A builder makes one part after another.
type builder struct {
	index      *Index
	unmerged   []*part
	vocabulary *vocabulary
	batch      []stampedNote
	batchBytes int
	documents  []*document
	terms      int
}

type stampedNote struct {
	*vault.Note
	stamp fsutil.FileSig
}

func (b *builder) add(n *vault.Note, stamp fsutil.FileSig) {
	const besideBody = 200
	b.batch = append(b.batch, stampedNote{n, stamp})
	if b.batchBytes += besideBody + len(n.Body); b.batchBytes > bytesPerBatch {
		b.analyze()
	}
}

func (b *builder) analyze() {
	for _, n := range b.batch {
		d := b.vocabulary.document(n.Note, n.stamp)
		b.documents, b.terms = append(b.documents, d), b.terms+len(d.text.counts)+len(d.labels.counts)
	}
	b.batch, b.batchBytes = nil, 0
}

func (b *builder) finishPart() error {
	if b.analyze(); len(b.documents) == 0 {
		return nil
	}
	p, err := b.index.buildPart(b.documents)
	if err != nil {
		return err
	}
	b.index.changing.Lock()
	b.index.parts = append(b.index.parts, p)
	b.index.changing.Unlock()
	b.documents, b.terms, b.unmerged = nil, 0, append(b.unmerged, p)
	// Left to the end, merging would have every small part mapped at once.
	if parts := b.unmerged; len(parts) == partsPerMerge && b.index.locked {
		b.unmerged = nil
		return b.index.replace(parts)
	}
	return nil
}
