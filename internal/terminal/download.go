package terminal

import (
	"io"
	"time"

	"github.com/schollz/progressbar/v3"
)

// Download returns a writer that shows on w how much of a large file it has
// been given. It draws nothing unless w is a terminal.
func Download(w io.Writer, name string, size int64) io.Writer {
	const large = 1 << 20
	if !IsTerminal(w) || size < large {
		return io.Discard
	}
	return progressbar.NewOptions64(size,
		progressbar.OptionSetWriter(w), progressbar.OptionSetDescription(name), progressbar.OptionShowBytes(true),
		progressbar.OptionShowCount(), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
}
