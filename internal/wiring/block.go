package wiring

import (
	"errors"
	"strings"
)

// The lines that enclose a Block.
const (
	blockStart = "<!-- memvault:begin (`memvault uninstall` removes these lines) -->"
	blockEnd   = "<!-- memvault:end -->"
)

// A Block is lines at the end of a Markdown file. Once there it is never
// rewritten, so that it cannot conflict in a merge.
//
// It ends without a line end if the file did. That alone lets any clone give
// the file back as it was.
type Block string

func (b Block) add(d *draft) error {
	if strings.ContainsRune(d.text, 0) {
		return errors.New("it is not UTF-8")
	}
	if strings.Contains(d.text, blockStart) {
		return nil
	}
	block := blockStart + "\n" + string(b) + blockEnd
	switch {
	case d.text == "":
		if d.exists {
			d.blanks[wholePath] = ""
		}
		block += "\n"
	case strings.HasSuffix(d.text, "\n"):
		block = "\n" + block + "\n"
	default:
		block = "\n\n" + block
	}
	d.text, d.exists = d.text+d.lines(block), true
	return nil
}

func (Block) remove(d *draft) error { //nolint:unparam // It is a Part.
	before, rest, started := strings.Cut(d.text, blockStart)
	_, after, ended := strings.Cut(rest, blockEnd)
	if !ended {
		d.custom = started
		return nil
	}
	newline := "\n"
	if strings.HasPrefix(rest, "\r\n") {
		newline = "\r\n"
	}
	switch {
	case after == "":
		before = strings.TrimSuffix(before, newline+newline)
	case strings.HasSuffix(before, "\n"+newline):
		before = strings.TrimSuffix(before, newline)
	}
	d.text = before + strings.TrimPrefix(after, newline)
	if d.text == "" {
		d.vacate()
	}
	return nil
}
