package index

import (
	"iter"
	"slices"

	"memvault/index/internal/segment"
)

// ReadAhead returns each note with what load makes of it, in order. It calls
// load on several cores, and a little ahead of the caller.
func ReadAhead[T any](docs iter.Seq[Doc], load func(Doc) T) iter.Seq2[Doc, T] {
	type batch struct {
		docs    []Doc
		loaded  []T
		loading workerGroup
	}
	return func(yield func(Doc, T) bool) {
		var queue []*batch
		defer func() {
			for _, b := range queue {
				_ = b.loading.Wait() // they read the segments, which are about to be closed
			}
		}()
		yieldAllBut := func(keep int) bool {
			for ; len(queue) > keep; queue = slices.Delete(queue, 0, 1) {
				segment.Check(queue[0].loading.Wait())
				for i, d := range queue[0].docs {
					if !yield(d, queue[0].loaded[i]) {
						return false
					}
				}
			}
			return true
		}
		for some := range slices.Chunk(slices.Collect(docs), notesPerChunk) {
			b := &batch{docs: some}
			b.loading.Go(func() error {
				for _, d := range b.docs {
					b.loaded = append(b.loaded, load(d))
				}
				return nil
			})
			queue = append(queue, b)
			if !yieldAllBut(maxWorkers) {
				return
			}
		}
		yieldAllBut(0)
	}
}
