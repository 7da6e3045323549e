package index

import (
	"runtime"
	"slices"

	"memvault/index/internal/segment"
)

// fewSegments are not worth merging while someone waits. Each costs every hook
// a little, so Compact merges them later.
const fewSegments = 12

// merge drops the segments that have no notes left, and merges those that are due.
func (ix *Index) merge() error {
	ix.dropSegments(func(seg *liveSegment) bool { return seg.LiveCount() == 0 })
	if !ix.locked {
		return nil
	}
	for due := ix.mergesDue(); len(due) > 0; due = ix.mergesDue() {
		if ix.Freshness == Hook {
			ix.Behind = true
			return nil
		}
		var workers workerGroup
		workers.SetLimit(min(runtime.GOMAXPROCS(0), maxWorkers))
		for _, segments := range due {
			workers.Go(func() error { return ix.replace(segments) })
		}
		if err := workers.Wait(); err != nil {
			return err
		}
	}
	return nil
}

// replace merges segments into one. Several may run at once.
func (ix *Index) replace(old []*liveSegment) error {
	merged, err := segment.Merge(ix.writableDir(), unwrap(old))
	if err != nil {
		return err
	}
	ix.swapSegments(old, merged)
	return nil
}

// swapSegments adds a segment in place of any old ones. It is safe for concurrent use.
func (ix *Index) swapSegments(old []*liveSegment, added *segment.Segment) *liveSegment {
	ix.segmentsMu.Lock()
	defer ix.segmentsMu.Unlock()
	ix.dropSegments(func(seg *liveSegment) bool { return slices.Contains(old, seg) })
	seg := &liveSegment{added, ix}
	ix.segments = append(ix.segments, seg)
	return seg
}

// mergesDue returns groups of segments that should each become one.
func (ix *Index) mergesDue() (due [][]*liveSegment) {
	for _, seg := range ix.segments {
		mostlyDeleted := seg.LiveCount() < seg.Count()/2
		if mostlyDeleted || ix.purge && seg.LiveCount() < seg.Count() {
			due = append(due, []*liveSegment{seg})
		}
	}
	if len(due) > 0 || len(ix.segments) <= fewSegments && !ix.compact {
		return due
	}
	for _, positions := range segment.PlanMerges(unwrap(ix.segments)) {
		var group []*liveSegment
		for _, i := range positions {
			group = append(group, ix.segments[i])
		}
		due = append(due, group)
	}
	return due
}

func (ix *Index) dropSegments(drop func(*liveSegment) bool) {
	ix.segments = slices.DeleteFunc(ix.segments, func(seg *liveSegment) bool {
		dropped := drop(seg)
		if dropped {
			seg.Close()
		}
		return dropped
	})
}

func unwrap(live []*liveSegment) []*segment.Segment {
	segments := make([]*segment.Segment, len(live))
	for i, seg := range live {
		segments[i] = seg.Segment
	}
	return segments
}
