package llm

// tokenCounts is what a call used. The names are those of Anthropic's API.
type tokenCounts struct {
	Input      int `json:"input_tokens"`
	CacheWrite int `json:"cache_creation_input_tokens"`
	CacheRead  int `json:"cache_read_input_tokens"`
	Output     int `json:"output_tokens"`
}

// inclusiveCounts reads the counts of a server that includes the cache's in its input.
func inclusiveCounts(input, cacheWrite, cacheRead, output int) tokenCounts {
	return tokenCounts{max(0, input-cacheWrite-cacheRead), cacheWrite, cacheRead, output}
}

func (t *tokenCounts) add(more tokenCounts) {
	t.Input += more.Input
	t.CacheWrite += more.CacheWrite
	t.CacheRead += more.CacheRead
	t.Output += more.Output
}

func (t *tokenCounts) total() int { return t.Input + t.CacheWrite + t.CacheRead + t.Output }

func (t *tokenCounts) cost() int { return Cost(t.Input, t.CacheWrite, t.CacheRead, t.Output) }

// Cost weighs tokens by their usual prices, and returns the input tokens that would cost as much.
func Cost(input, cacheWrite, cacheRead, output int) int {
	return input + cacheWrite*5/4 + cacheRead/10 + output*5
}
