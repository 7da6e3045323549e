package segment

import (
	"github.com/RoaringBitmap/roaring"
	"github.com/blugelabs/bluge/index/mergeplan"
	bluge "github.com/blugelabs/bluge_segment_api"
	"github.com/blugelabs/ice"
)

// Merge is Build for the live notes of other segments.
func Merge(dir string, segments []*Segment) (*Segment, error) {
	var rows []Row
	inverted := make([]bluge.Segment, len(segments))
	deleted := make([]*roaring.Bitmap, len(segments))
	for i, s := range segments {
		inverted[i], deleted[i] = s.inverted, s.deleted
		for _, number := range s.Live().ToArray() {
			rows = append(rows, s.row(number))
		}
	}
	return content{rows, ice.Merge(inverted, deleted, 1<<16)}.store(dir)
}

// PlanMerges returns groups of segments, by position, that should each become one.
func PlanMerges(segments []*Segment) [][]int {
	candidates := make([]mergeplan.Segment, len(segments))
	for i, s := range segments {
		candidates[i] = candidate{s, i}
	}
	options := mergeplan.DefaultMergePlanOptions
	options.MaxSegmentsPerTier = 2
	options.FloorSegmentSize = 100
	options.MaxSegmentSize = 16_000 // notes: removing one rewrites its segment
	plan, err := mergeplan.Plan(candidates, &options)
	if err != nil || plan == nil {
		return nil
	}
	var groups [][]int
	for _, task := range plan.Tasks {
		var group []int
		for _, c := range task.Segments {
			group = append(group, int(c.ID()))
		}
		if len(group) > 1 {
			groups = append(groups, group)
		}
	}
	return groups
}

// A candidate is a segment as bluge's planner sees it.
type candidate struct {
	segment  *Segment
	position int
}

func (c candidate) ID() uint64      { return uint64(c.position) }
func (c candidate) FullSize() int64 { return int64(c.segment.Count()) }
func (c candidate) LiveSize() int64 { return int64(c.segment.LiveCount()) }
