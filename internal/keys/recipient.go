package keys

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"filippo.io/age"
	"filippo.io/age/agessh"
	"golang.org/x/crypto/ssh"

	"memvault/internal/fsutil"
	"memvault/internal/textutil"
)

// A Recipient is a public key that notes can be encrypted to.
type Recipient struct {
	Key string `json:"key"`
	// Name is the comment that goes with the key. Anyone can write any name.
	Name string `json:"name,omitempty"`
	// Accepted says that this user encrypts to the key.
	Accepted bool `json:"accepted"`
	// Own says that this user has the private key.
	Own bool `json:"own"`
}

func (r Recipient) String() string {
	if r.Name == "" {
		return r.Key
	}
	return r.Key + " (" + r.Name + ")"
}

func (r Recipient) postQuantum() bool { return strings.HasPrefix(r.Key, "age1pq1") }

// ParseRecipients reads age and SSH public keys, one a line, as `age -R` does.
// A comment on the line above a key names it.
func ParseRecipients(data []byte) ([]Recipient, error) {
	var found []Recipient
	name, number := "", 0
	for line := range strings.Lines(textutil.Decode(data)) {
		number++
		line = textutil.OneLine(line)
		if line == "" || line[0] == '#' {
			name = strings.TrimLeft(line, "# ")
			continue
		}
		r, err := parseRecipient(line)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
		if r.Name == "" {
			r.Name = name
		}
		name = ""
		if !has(found, r.Key) {
			found = append(found, r)
		}
	}
	return found, nil
}

func parseRecipient(line string) (Recipient, error) {
	key, name, _ := strings.Cut(line, " ")
	if strings.HasPrefix(strings.ToUpper(key), "AGE-SECRET-KEY") || strings.HasPrefix(key, "-----BEGIN") {
		return Recipient{}, errors.New("this is a private key; give its public key")
	}
	if public, comment, _, _, err := ssh.ParseAuthorizedKey([]byte(line)); err == nil {
		key, name = sshText(public), comment
	} else {
		key = strings.ToLower(key)
	}
	if _, err := ageRecipient(key); err != nil {
		return Recipient{}, errors.New("not an age1…, ssh-ed25519 or ssh-rsa public key")
	}
	return Recipient{Key: key, Name: strings.TrimLeft(name, "# ")}, nil
}

func sshText(key ssh.PublicKey) string {
	return strings.TrimSpace(string(ssh.MarshalAuthorizedKey(key)))
}

func ageRecipient(key string) (age.Recipient, error) {
	if strings.HasPrefix(key, "ssh-") {
		return agessh.ParseRecipient(key)
	}
	parsed, err := age.ParseRecipients(strings.NewReader(key))
	if err != nil {
		return nil, err
	}
	return parsed[0], nil
}

func has(recipients []Recipient, key string) bool {
	return slices.ContainsFunc(recipients, func(r Recipient) bool { return r.Key == key })
}

// A list is a file of recipients, which need not exist.
type list string

func (l list) read() ([]Recipient, error) {
	data, err := l.data()
	if err != nil {
		return nil, err
	}
	recipients, err := ParseRecipients(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", l, err)
	}
	return recipients, nil
}

func (l list) data() ([]byte, error) {
	info, err := os.Lstat(string(l))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular() || info.Size() > 1<<20:
		return nil, fmt.Errorf("%s must be a plain file of at most 1 MiB", l)
	}
	return fsutil.ReadFile(string(l))
}

// add appends the recipients that the file lacks.
func (l list) add(recipients []Recipient) error {
	listed, err := l.read()
	if err != nil {
		return err
	}
	return l.rewrite(func(text string) string {
		for _, r := range recipients {
			if has(listed, r.Key) {
				continue
			}
			if text != "" {
				text = strings.TrimRight(text, "\n") + "\n\n"
			}
			if r.Name != "" {
				text += "# " + textutil.OneLine(r.Name) + "\n"
			}
			text, listed = text+r.Key+"\n", append(listed, r)
		}
		return text
	})
}

// keep deletes the other recipients, each with the comment that names it.
func (l list) keep(wanted func(key string) bool) error {
	return l.rewrite(func(text string) string {
		var lines []string
		for line := range strings.Lines(text) {
			if r, err := parseRecipient(textutil.OneLine(line)); err != nil || wanted(r.Key) {
				lines = append(lines, line)
			} else if last := len(lines) - 1; last >= 0 && strings.HasPrefix(lines[last], "#") {
				lines = lines[:last]
			}
		}
		return strings.ReplaceAll(strings.Join(lines, ""), "\n\n\n", "\n\n")
	})
}

func (l list) rewrite(change func(text string) string) error {
	data, err := l.data()
	if err != nil {
		return err
	}
	before := textutil.Decode(data)
	if after := change(before); after != before {
		return fsutil.WriteFile(string(l), []byte(after), 0o644)
	}
	return nil
}
