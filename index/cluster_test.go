package index

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"testing"
)

// Cluster skips most comparisons, and must miss nothing that all of them find.
func TestClusterAgreesWithComparingEveryPair(t *testing.T) {
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 0))
		likeness := []float64{0.3, 0.5, NearDuplicate, 1}[seed%4]
		sets := make([]Words, 120)
		for i := range sets {
			sets[i] = Words{}
			if i > 0 && random.IntN(2) == 0 {
				for word := range sets[random.IntN(i)] {
					sets[i][word] = true
				}
			}
			for range random.IntN(1 << random.IntN(6)) {
				sets[i][strconv.Itoa(random.IntN(80))] = true
			}
		}
		leaderOf := map[int]int{}
		for _, group := range Cluster(sets, likeness) {
			for _, member := range group[1:] {
				leaderOf[member] = group[0]
			}
		}
		var leaders []int
		for i, set := range sets {
			alike := slices.DeleteFunc(slices.Clone(leaders), func(leader int) bool { return set.Likeness(sets[leader]) < likeness })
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
	a, b, c := Words{"a": true, "b": true}, Words{"b": true, "c": true}, Words{"c": true, "d": true}
	if got := Cluster([]Words{a, b, c}, 0.3); !reflect.DeepEqual(got, [][]int{{0, 1}}) {
		t.Errorf("got %v", got)
	}
}
