package index

import (
	"errors"
	"fmt"
	"runtime/debug"

	"golang.org/x/sync/errgroup"

	"memvault/index/internal/segment"
)

// A workerGroup is an errgroup for work that reads segments. A worker's panic
// is raised again by Wait, since in its own goroutine it would end a server, or
// make a hook block its agent.
type workerGroup struct{ errgroup.Group }

type workerPanic struct {
	cause any
	stack []byte
}

func (p workerPanic) Error() string {
	return fmt.Sprintf("%v\n%s", p.cause, p.stack)
}

func (g *workerGroup) Go(work func() error) {
	g.Group.Go(func() (err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = workerPanic{cause, debug.Stack()}
			}
		}()
		return segment.Catch(work)
	})
}

func (g *workerGroup) Wait() error {
	err := g.Group.Wait()
	if p, panicked := errors.AsType[workerPanic](err); panicked {
		panic(p)
	}
	return err
}
