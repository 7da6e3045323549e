package repo

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
)

// maxBlob is how much of an object is read, which is more than any note or source file may be.
const maxBlob = 64 << 20

// A catFile reads any object through one `git cat-file`, started when needed.
type catFile struct {
	repo   *Repo
	ctx    context.Context
	online bool

	requests *os.File
	answers  *stream
}

func (c *catFile) read(hash string) ([]byte, error) {
	if c.answers == nil {
		stdin, requests, err := os.Pipe()
		if err != nil {
			return nil, err
		}
		c.requests = requests
		c.answers, err = c.repo.start(c.ctx, call{args: []string{"cat-file", "--batch"}, stdin: stdin, online: c.online})
		_ = stdin.Close()
		if err != nil {
			_ = requests.Close()
			return nil, err
		}
	}
	// If git has died, reading its answer says why.
	_, _ = io.WriteString(c.requests, hash+"\n")
	data, err := readObject(c.answers.Reader)
	if err != nil && !errors.Is(err, ErrMissingObject) {
		_ = c.requests.Close()
		err, c.answers = errors.Join(c.answers.wait(), err), nil
	}
	return data, err
}

func (c *catFile) close() {
	if c.answers != nil {
		_ = c.requests.Close()
		c.answers.stop()
		c.answers = nil
	}
}

// EachBlob calls visit with the content of each file, in order. For many files
// it is much quicker than Blob.
func (o *Objects) EachBlob(files []Entry, visit func(file Entry, data []byte)) error {
	if len(files) == 0 {
		return nil
	}
	var hashes strings.Builder
	for _, file := range files {
		hashes.WriteString(file.Hash + "\n")
	}
	c := o.catFile
	answers, err := c.repo.start(c.ctx, call{
		args:   []string{"cat-file", "--batch", "--buffer"},
		stdin:  strings.NewReader(hashes.String()),
		online: c.online,
	})
	if err != nil {
		return err
	}
	for _, file := range files {
		data, err := readObject(answers.Reader)
		if err != nil {
			return fmt.Errorf("%s: %w", file.Path, errors.Join(answers.wait(), err))
		}
		visit(file, data)
	}
	return answers.wait()
}

// readObject reads one answer of `git cat-file --batch`.
func readObject(answers *bufio.Reader) ([]byte, error) {
	header, err := answers.ReadString('\n')
	if err != nil {
		return nil, fmt.Errorf("git cat-file: %w", err)
	}
	header = strings.TrimSpace(header)
	size, err := strconv.Atoi(header[strings.LastIndexByte(header, ' ')+1:])
	if err != nil {
		return nil, fmt.Errorf("git object %s: %w", header, ErrMissingObject)
	}
	data := make([]byte, min(size, maxBlob))
	_, err = io.ReadFull(answers, data)
	if err == nil {
		_, err = answers.Discard(size - len(data) + len("\n"))
	}
	if err != nil {
		return nil, fmt.Errorf("git cat-file: %w", err)
	}
	return data, nil
}
