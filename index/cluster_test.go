package index

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

// Cluster skips most comparisons, and must miss nothing that all of them find.
func TestClusterAgreesWithComparingEveryPair(t *testing.T) {
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 0))
		likeness := []float64{0.3, 0.5, NearDuplicate, 1}[seed%4]
		sets := make([]Words, 120)
		for i := range sets {
			if i > 0 && random.IntN(2) == 0 {
				sets[i] = slices.Clone(sets[random.IntN(i)])
			}
			for range random.IntN(1 << random.IntN(6)) {
				sets[i] = append(sets[i], random.Uint32N(80))
			}
			slices.Sort(sets[i])
			sets[i] = slices.Compact(sets[i])
		}
		leaderOf := map[int]int{}
		for _, group := range Cluster(sets, likeness) {
			for _, member := range group[1:] {
				leaderOf[member] = group[0]
			}
		}
		var leaders []int
		for i, set := range sets {
			alike := slices.DeleteFunc(slices.Clone(leaders), func(leader int) bool { return set.Jaccard(sets[leader]) < likeness })
			leader, joined := leaderOf[i]
			if joined != (len(alike) > 0) || joined && !slices.Contains(alike, leader) {
				t.Fatalf("seed %d: set %d is like %v, but joined: %v, %d", seed, i, alike, joined, leader)
			}
			if !joined {
				leaders = append(leaders, i)
			}
		}
	}
}

func TestClusterDoesNotDriftAlongAChain(t *testing.T) {
	a, b, c := Words{1, 2}, Words{2, 3}, Words{3, 4}
	if got := Cluster([]Words{a, b, c}, 0.3); !reflect.DeepEqual(got, [][]int{{0, 1}}) {
		t.Errorf("got %v", got)
	}
}
