package segment

import (
	"errors"
	"fmt"
	"runtime/debug"
)

// ErrDamaged says that a segment does not hold what was written to it.
var ErrDamaged = errors.New("the search index is damaged")

// An abort unwinds a read that has met damage, so that no caller acts on half
// an answer. It never passes Catch.
type abort struct{ cause any }

// Check aborts the enclosing Catch if reading a segment gave an error.
func Check(err error) {
	if err != nil {
		panic(abort{err})
	}
}

// panicIsDamage is deferred around each call into ice, which reports most damage by panicking.
func panicIsDamage() {
	switch cause := recover().(type) {
	case nil:
	case abort:
		panic(cause)
	default:
		panic(abort{cause})
	}
}

// Catch runs work, and returns ErrDamaged if it read a damaged segment, or one
// whose file was cut short while it was mapped. Any other panic passes through.
func Catch(work func() error) (err error) {
	type memoryFault interface{ Addr() uintptr }
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case abort:
			err = fmt.Errorf("%w: %v", ErrDamaged, cause.cause)
		case memoryFault:
			err = fmt.Errorf("%w: a file was cut short", ErrDamaged)
		default:
			panic(cause)
		}
	}()
	return work()
}
