// Package keys encrypts notes with age, to the recipients that a vault lists
// and the user has accepted, and decrypts them with the user's own keys.
package keys

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"filippo.io/age"
	"filippo.io/age/agessh"
	"filippo.io/age/armor"
	"golang.org/x/crypto/ssh"

	"memvault/internal/config"
	"memvault/internal/fsutil"
	"memvault/internal/textutil"
	"memvault/vault"
)

// Identities are the user's private keys. They are read when first needed,
// and again when one of their files changes.
type Identities struct {
	// Files are the key files that the user named. With none, the keys are
	// memvault's own and the usual SSH keys, whichever exist.
	Files []string

	mu     sync.Mutex
	stamp  string
	loaded []identity
	faults []error
}

type identity struct {
	age.Identity
	public, file string
}

// DefaultFile returns the path of the key that memvault makes, or "" without a home.
func DefaultFile() string { return config.UserPath("key.txt") }

func (ids *Identities) files() []string {
	home, _ := os.UserHomeDir()
	if len(ids.Files) == 0 {
		if home == "" {
			return []string{DefaultFile()}
		}
		return []string{DefaultFile(), filepath.Join(home, ".ssh", "id_ed25519"), filepath.Join(home, ".ssh", "id_rsa")}
	}
	files := slices.Clone(ids.Files)
	for i, file := range files {
		files[i] = fsutil.ExpandHome(file)
	}
	return files
}

// Stamp changes whenever the keys may have.
func (ids *Identities) Stamp() string {
	var stamp strings.Builder
	for _, file := range ids.files() {
		if info, err := os.Stat(file); err == nil {
			fmt.Fprintln(&stamp, file, info.Size(), info.ModTime().UnixNano())
		}
	}
	return vault.DigestOf([]byte(stamp.String())).String()
}

// load returns the keys that can be used, and what is wrong with the others.
func (ids *Identities) load() ([]identity, []error) {
	stamp := ids.Stamp()
	ids.mu.Lock()
	defer ids.mu.Unlock()
	if stamp != ids.stamp {
		ids.stamp, ids.loaded, ids.faults = stamp, nil, nil
		for _, file := range ids.files() {
			found, err := readIdentities(file)
			if err != nil && (len(ids.Files) > 0 || !errors.Is(err, fs.ErrNotExist)) {
				ids.faults = append(ids.faults, fmt.Errorf("cannot use the key %s: %w", file, err))
			}
			ids.loaded = append(ids.loaded, found...)
		}
	}
	return ids.loaded, ids.faults
}

func readIdentities(file string) ([]identity, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	text := strings.TrimSpace(textutil.Decode(data)) + "\n"
	if strings.HasPrefix(text, "-----BEGIN") {
		signer, err := ssh.ParsePrivateKey([]byte(text))
		if _, locked := errors.AsType[*ssh.PassphraseMissingError](err); locked || strings.HasPrefix(text, armor.Header) {
			return nil, errors.New("it has a passphrase, which hooks cannot ask for")
		} else if err != nil {
			return nil, err
		}
		id, err := agessh.ParseIdentity([]byte(text))
		if err != nil {
			return nil, err
		}
		return []identity{{id, sshText(signer.PublicKey()), file}}, nil
	}
	parsed, err := age.ParseIdentities(strings.NewReader(text))
	if err != nil {
		return nil, errors.New("it holds no age or SSH private key") // age's message may quote the file
	}
	var found []identity
	for _, id := range parsed {
		switch id := id.(type) {
		case *age.X25519Identity:
			found = append(found, identity{id, id.Recipient().String(), file})
		case *age.HybridIdentity:
			found = append(found, identity{id, id.Recipient().String(), file})
		}
	}
	return found, nil
}

// create makes memvault's own key, unless another process just has.
func (ids *Identities) create() error {
	file := DefaultFile()
	if file == "" {
		return errors.New("there is no folder for a key; set HOME")
	}
	unlock, err := fsutil.Lock(file+".lock", 10*time.Second)
	if err != nil {
		return err
	}
	defer unlock()
	if _, err := os.Lstat(file); err == nil {
		return nil
	}
	id, err := age.GenerateX25519Identity()
	if err != nil {
		return err
	}
	return fsutil.WriteFile(file, fmt.Appendf(nil, "# public key: %s\n%s\n", id.Recipient(), id), 0o600)
}

// Decrypt returns the text of an armored age file, or says which keys failed.
func (ids *Identities) Decrypt(stored []byte) ([]byte, error) {
	loaded, faults := ids.load()
	var usable []age.Identity
	var files []string
	for _, id := range loaded {
		usable, files = append(usable, id.Identity), append(files, id.file)
	}
	if len(usable) == 0 {
		if len(faults) > 0 {
			return nil, faults[0]
		}
		return nil, fmt.Errorf("there is no key in %s; restore yours, or have a key holder add the one that `memvault key show` prints",
			DefaultFile())
	}
	plain, err := age.Decrypt(armor.NewReader(strings.NewReader(textutil.Decode(stored))), usable...)
	if _, wrong := errors.AsType[*age.NoIdentityMatchError](err); wrong {
		return nil, errors.Join(append([]error{fmt.Errorf(
			"it is not encrypted to your key (%s); have a key holder add yours and run `memvault reencrypt`",
			strings.Join(textutil.Unique(files), ", "))}, faults...)...)
	}
	var out bytes.Buffer
	if err == nil {
		_, err = io.Copy(&out, plain)
	}
	if err != nil {
		return nil, fmt.Errorf("the file is damaged (%w); restore it from git", err)
	}
	return out.Bytes(), nil
}
