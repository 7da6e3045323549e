package index

import (
	"runtime"
	"slices"

	"github.com/blugelabs/bluge/index/mergeplan"
	"golang.org/x/sync/errgroup"
)

// fewParts are not worth merging. Each one more costs every hook a little.
const fewParts = 12

// merge drops the parts that have no notes left, and merges those that are due.
func (ix *Index) merge() error {
	ix.dropParts(func(p *part) bool { return p.LiveSize() == 0 })
	if !ix.locked {
		return nil
	}
	for due := ix.mergesDue(); len(due) > 0; due = ix.mergesDue() {
		if ix.Freshness == Hook {
			ix.Behind = true
			return nil
		}
		var workers errgroup.Group
		workers.SetLimit(min(runtime.GOMAXPROCS(0), mostWorkers))
		for _, parts := range due {
			goGuarded(&workers, func() error { return ix.replace(parts) })
		}
		if err := workers.Wait(); err != nil {
			return err
		}
	}
	return nil
}

// replace merges parts into one. Several may run at once.
func (ix *Index) replace(parts []*part) error {
	merged, err := ix.mergeParts(parts)
	if err == nil {
		ix.changing.Lock()
		defer ix.changing.Unlock()
		ix.dropParts(func(p *part) bool { return slices.Contains(parts, p) })
		ix.parts = append(ix.parts, merged)
	}
	return err
}

// mergesDue returns groups of parts that should each become one.
func (ix *Index) mergesDue() (due [][]*part) {
	candidates := make([]mergeplan.Segment, len(ix.parts))
	for i, p := range ix.parts {
		if p.LiveSize() < p.FullSize()/2 || ix.Freshness == purge && p.LiveSize() < p.FullSize() {
			due = append(due, []*part{p})
		}
		candidates[i] = p
	}
	if len(due) > 0 || len(ix.parts) <= fewParts {
		return due
	}
	options := mergeplan.DefaultMergePlanOptions
	options.MaxSegmentsPerTier, options.FloorSegmentSize = 3, 100
	options.MaxSegmentSize = 16_000 // notes: removing one rewrites its part
	plan, err := mergeplan.Plan(candidates, &options)
	if err != nil || plan == nil {
		return nil
	}
	for _, task := range plan.Tasks {
		var parts []*part
		for _, candidate := range task.Segments {
			parts = append(parts, ix.parts[slices.Index(candidates, candidate)])
		}
		if len(parts) > 1 {
			due = append(due, parts)
		}
	}
	return due
}

func (ix *Index) dropParts(drop func(*part) bool) {
	ix.parts = slices.DeleteFunc(ix.parts, func(p *part) bool {
		dropped := drop(p)
		if dropped {
			p.close()
		}
		return dropped
	})
}

// ID, FullSize and LiveSize are what bluge's planner asks of a segment.
func (p *part) ID() uint64      { return uint64(p.Checksum) }
func (p *part) FullSize() int64 { return int64(p.count) }
func (p *part) LiveSize() int64 { return int64(p.count) - int64(p.deleted.GetCardinality()) }
