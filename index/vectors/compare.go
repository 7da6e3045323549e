package vectors

import (
	"math"

	"memvault/index/embed"
)

// Compare returns a function that says how close a stored vector is to query,
// from -1 to 1, and whether there is one.
//
// Similarity is the cosine as seen from the mean of the store. That discounts
// what all notes share, such as the project's own jargon, and puts unrelated
// texts near 0 whatever the model.
func (s *Store) Compare(query []float32) func(Key) (float64, bool) {
	// The mean of a handful of notes is mostly their own subjects.
	const prior = 10
	if len(query) != len(s.sum) {
		return func(Key) (float64, bool) { return 0, false }
	}
	mean := make([]float32, len(query))
	centred := make([]float32, len(query))
	for i, v := range query {
		mean[i] = s.sum[i] / float32(s.count+prior)
		centred[i] = v - mean[i]
	}
	embed.Normalize(centred)
	offset := embed.Dot(centred, mean)
	meanSquared := embed.Dot(mean, mean)
	return func(key Key) (float64, bool) {
		record := s.find(key)
		if record == nil {
			return 0, false
		}
		var withQuery, withMean float32
		values := record[valuesAt:]
		centred, mean := centred[:len(values)], mean[:len(values)]
		for i, b := range values {
			v := float32(int8(b))
			withQuery += v * centred[i]
			withMean += v * mean[i]
		}
		scale := math.Float32frombits(le.Uint32(record[scaleAt:]))
		length := math.Sqrt(max(1e-6, float64(1-2*scale*withMean+meanSquared)))
		return min(1, float64(scale*withQuery-offset)/length), true
	}
}
