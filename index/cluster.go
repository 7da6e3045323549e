package index

import (
	"math"
	"slices"
)

// extraProbes is how many words are compared beyond the fewest that would find
// every match. Each one more rules out most chance candidates unread.
const extraProbes = 3

// Cluster returns the groups of two or more sets, by position, in which each
// has at least the given Jaccard index to the group's first.
//
// It does not compare every pair. Two sets that are so alike must share some of
// their rarest words, so only those are looked up.
func Cluster(sets []Words, minJaccard float64) [][]int {
	frequency := map[uint32]uint32{}
	for _, set := range sets {
		for _, word := range set {
			frequency[word]++
		}
	}
	groups := make([][]int, len(sets))
	leaders := map[uint32][]int32{}    // by each of their rarest words
	shared := make([]uint8, len(sets)) // small, to stay in the processor's cache
	var candidates []int32
	for i, set := range sets {
		overlap := int(math.Ceil(minJaccard*float64(len(set)) - 1e-9)) // at the least
		probes := rarest(set, frequency, len(set)-overlap+1+extraProbes)
		candidates = candidates[:0]
		needed := uint8(min(overlap, 1+extraProbes))
		for _, word := range probes {
			for _, leader := range leaders[word] {
				if shared[leader] < needed {
					shared[leader]++
					if shared[leader] == needed {
						candidates = append(candidates, leader)
					}
				}
			}
		}
		if len(probes) > 0 {
			clear(shared[:i])
		}
		best, bestJaccard := -1, 0.0
		for _, candidate := range candidates {
			if l := set.Jaccard(sets[candidate]); l >= minJaccard && l > bestJaccard {
				best, bestJaccard = int(candidate), l
			}
		}
		if best >= 0 {
			groups[best] = append(groups[best], i)
			continue
		}
		groups[i] = []int{i}
		for _, word := range probes {
			leaders[word] = append(leaders[word], int32(i))
		}
	}
	return slices.DeleteFunc(groups, func(group []int) bool { return len(group) < 2 })
}

// rarest returns up to count words of a set, in one order for all sets.
func rarest(set Words, frequency map[uint32]uint32, count int) Words {
	counted := make([]uint64, len(set))
	for i, word := range set {
		counted[i] = uint64(frequency[word])<<32 | uint64(word)
	}
	slices.Sort(counted)
	words := make(Words, min(count, len(set)))
	for i := range words {
		words[i] = uint32(counted[i])
	}
	return words
}
