package terminal

import (
	"io"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
)

// Progress returns a function that draws a bar for each task that turns out to
// take over a second. It draws nothing unless w is a terminal.
func Progress(w io.Writer) func(task string, done, total int) {
	if !IsTerminal(w) {
		return nil
	}
	var (
		mu    sync.Mutex
		start = time.Now()
		bar   *progressbar.ProgressBar
	)
	return func(task string, done, total int) {
		mu.Lock()
		defer mu.Unlock()
		if bar == nil && done < total && time.Since(start) > time.Second/2 {
			bar = progressbar.NewOptions(total,
				progressbar.OptionSetWriter(w), progressbar.OptionSetDescription(task), progressbar.OptionShowCount(),
				progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
		}
		if bar != nil {
			_ = bar.Set(done)
		}
		if done >= total {
			bar = nil
		}
	}
}
