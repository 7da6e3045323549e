//go:build !cgo

package explore

import "context"

const canParse = false

func parseFile(context.Context, *language, *source) (symbols []Symbol, broken bool) {
	return nil, false
}
