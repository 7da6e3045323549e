package event

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
)

// maxLine is the longest record that is read. A longer one is skipped.
const maxLine = 64 << 20

// ErrUnknownFormat says that a file is no transcript of an agent we can read.
var ErrUnknownFormat = errors.New("not a transcript of Claude Code, Codex, Gemini CLI or Copilot CLI")

// A format adds the events in one line of a transcript to the turn being read.
// It ignores a line that it cannot parse.
type format func(line []byte, turns *turnBuilder)

func formatOf(agent string) format {
	switch agent {
	case Claude:
		return readClaude
	case Codex:
		return (&codexReader{running: map[string]*Tool{}}).read
	case Gemini:
		return readGemini
	case Copilot:
		return readCopilot
	}
	return nil
}

// ReadTranscript yields the turns of a transcript from the offset from, which
// is 0 or the End of an earlier turn. An empty agent is told from the content.
//
// Turns hold Prompt, Message, ToolEnd and Compaction events, and a ToolStart
// for each call whose result is missing. A Prompt's Text is empty
// where the user typed no words of their own, as with a slash command. A
// turn with no Prompt continues the one before: reading began in its middle, or
// it was too long to hold at once. Long tool output is clipped, a damaged line
// is skipped, and nothing is redacted.
func ReadTranscript(r io.ReadSeeker, agent string, from int64) iter.Seq2[Turn, error] {
	return turnsOf(r, agent, from, func(line []byte) []byte { return line })
}

// SkimTranscript is ReadTranscript for a caller that has the tools' output from
// elsewhere. It is several times quicker, and may give only the output's start.
func SkimTranscript(r io.ReadSeeker, agent string, from int64) iter.Seq2[Turn, error] {
	return turnsOf(r, agent, from, skim)
}

func turnsOf(r io.ReadSeeker, agent string, from int64, shorten func([]byte) []byte) iter.Seq2[Turn, error] {
	return func(yield func(Turn, error) bool) {
		if err := readTranscript(r, agent, from, shorten, yield); err != nil {
			yield(Turn{}, fmt.Errorf("read transcript: %w", err))
		}
	}
}

func readTranscript(r io.ReadSeeker, agent string, from int64, shorten func([]byte) []byte, yield func(Turn, error) bool) error {
	header, agent, err := readHeader(r, agent)
	if err != nil || header == nil {
		return err
	}
	read := formatOf(agent)
	if read == nil {
		return ErrUnknownFormat
	}
	turns := newTurnBuilder(agent)
	if from > 0 {
		// Most formats name the session and its folder only once.
		read(header, turns)
		turns.discard()
	}
	if _, err := r.Seek(from, io.SeekStart); err != nil {
		return err
	}
	lines := newLineReader(r, from)
	for turns.offset = from; lines.next(); turns.offset = lines.offset {
		if turns.full() {
			turns.finish()
		}
		read(shorten(lines.line), turns)
		if !turns.yieldFinished(yield) {
			return nil
		}
	}
	if lines.err != nil {
		return lines.err
	}
	turns.finish()
	turns.yieldFinished(yield)
	return nil
}

// readHeader returns the first record that shows whose transcript r is, and
// that agent. The record is nil if r is empty.
func readHeader(r io.ReadSeeker, agent string) ([]byte, string, error) {
	if _, err := r.Seek(0, io.SeekStart); err != nil {
		return nil, "", err
	}
	// A huge file of another kind is not read to its end.
	start := &io.LimitedReader{R: r, N: 2 * maxLine}
	lines := newLineReader(start, 0)
	for lines.next() {
		if agent == "" {
			agent = detect(lines.line)
		}
		if agent != "" {
			return lines.line, agent, nil
		}
	}
	if lines.err == nil && (lines.offset > 0 || start.N == 0) {
		return nil, "", ErrUnknownFormat
	}
	return nil, "", lines.err
}

// detect returns the agent that writes records such as line, if it can tell.
func detect(line []byte) string {
	var record struct {
		Type, SessionID, ProjectHash string
		Payload, Data, Message       *struct{}
	}
	if json.Unmarshal(line, &record) != nil {
		return ""
	}
	switch {
	case record.ProjectHash != "", record.Type == "gemini":
		return Gemini
	case record.Type == "":
		return ""
	case record.SessionID != "", record.Message != nil:
		return Claude
	case record.Payload != nil:
		return Codex
	case record.Data != nil:
		return Copilot
	}
	return ""
}

// A lineReader reads lines of any length into one buffer.
type lineReader struct {
	in     *bufio.Reader
	line   []byte // not nil after next, and empty if the line is too long
	offset int64  // where the line ends
	err    error
}

func newLineReader(r io.Reader, offset int64) *lineReader {
	return &lineReader{in: bufio.NewReaderSize(r, 64<<10), line: []byte{}, offset: offset}
}

// grow doubles the buffer. append's smaller steps would leave five times a long line in garbage.
func (l *lineReader) grow(more int) {
	if need := len(l.line) + more; need > cap(l.line) {
		l.line = append(make([]byte, 0, min(2*need, maxLine)), l.line...)
	}
}

func (l *lineReader) next() bool {
	l.line = l.line[:0]
	length := 0
	var err error
	for ended := false; !ended; {
		if _, err = l.in.Peek(1); err != nil {
			break
		}
		chunk, _ := l.in.Peek(l.in.Buffered())
		// JSON has no bare CR inside a string, so one ends a line as LF does.
		for _, end := range []byte("\n\r") {
			if at := bytes.IndexByte(chunk, end); at >= 0 && (end == '\n' || !bytes.HasPrefix(chunk[at:], []byte("\r\n"))) {
				chunk, ended = chunk[:at+1], true
			}
		}
		if length += len(chunk); length > maxLine {
			l.line = l.line[:0]
		} else {
			l.grow(len(chunk))
			l.line = append(l.line, chunk...)
		}
		_, _ = l.in.Discard(len(chunk))
	}
	l.line = bytes.TrimPrefix(l.line, []byte("\ufeff"))
	switch {
	case errors.Is(err, io.EOF):
		// The agent may still be writing this line: leave it for next time.
		if !json.Valid(l.line) {
			return false
		}
	case err != nil:
		l.err = err
		return false
	}
	if l.offset += int64(length); hasTooManyValues(l.line) {
		l.line = l.line[:0]
	}
	return true
}
