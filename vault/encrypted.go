package vault

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"strings"
)

// RecipientsFile lists the public keys that a vault's notes are encrypted to.
const RecipientsFile = "recipients.txt"

// EncryptedSuffix ends the name of an encrypted note, which is an armored age
// file. The name alone decides, so no edit can turn one into plain text.
const EncryptedSuffix = ".age.md"

const armorHeader = "-----BEGIN AGE ENCRYPTED FILE-----"

// ErrLocked is returned for an encrypted note that cannot be decrypted.
var ErrLocked = errors.New("the note is locked")

// A Cipher encrypts and decrypts a vault's notes. It is safe for concurrent use.
type Cipher interface {
	Encrypt(plain []byte) ([]byte, error)
	Decrypt(stored []byte) ([]byte, error)
}

// IsEncrypted reports whether the note called name is stored encrypted.
func IsEncrypted(name string) bool {
	return strings.HasSuffix(name, EncryptedSuffix)
}

// isCiphertext goes by content, so it also knows a note that was renamed.
func isCiphertext(data []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(data, "\ufeff \t\r\n"), []byte(armorHeader))
}

// encryptedName holds no title, type or date. The folders keep listings short.
func encryptedName(id string, inbox bool) string {
	if !IsOwnID(id) {
		id = DeriveID(id)
	}
	if inbox {
		return path.Join(Inbox, id+EncryptedSuffix)
	}
	return path.Join("encrypted", id[:1], id+EncryptedSuffix)
}

// lockedNote is all that is known of an encrypted note without its key.
func lockedNote(name string, stored []byte) *Note {
	n := &Note{Name: name, Digest: DigestOf(stored), Type: Untyped, Title: "Locked note"}
	n.Encrypted, n.Locked = true, true
	if n.ID = strings.TrimSuffix(path.Base(name), EncryptedSuffix); !IsOwnID(n.ID) {
		n.ID = DeriveID("path", name)
	}
	return n
}

// Decode returns the text of a note from the bytes that a file or git holds.
func (v *Vault) Decode(name string, stored []byte) ([]byte, error) {
	if !isCiphertext(stored) {
		return stored, nil
	}
	if v.Cipher == nil {
		return nil, fmt.Errorf("%s: %w", name, ErrLocked)
	}
	if !IsEncrypted(name) {
		return nil, fmt.Errorf("%s: %w: its name must end in %s", name, ErrLocked, EncryptedSuffix)
	}
	data, err := v.Cipher.Decrypt(stored)
	if err != nil {
		return nil, fmt.Errorf("%s: %w: %w", name, ErrLocked, err)
	}
	return data, nil
}

// Open is Parse for the bytes that a file or git holds: it decrypts what it can.
func (v *Vault) Open(name string, stored []byte) *Note {
	if data, err := v.Decode(name, stored); err == nil {
		stored = data
	}
	return Parse(name, stored)
}

// encode returns the bytes to store for a note.
func (v *Vault) encode(f File) ([]byte, error) {
	switch {
	case IsEncrypted(f.Name) && isCiphertext(f.Data):
		return f.Data, nil
	case len(f.Data) > MaxNoteSize:
		return nil, ErrTooLarge
	case !IsEncrypted(f.Name):
		return f.Data, nil
	case v.Cipher == nil:
		return nil, errors.New("there is no key to encrypt it with")
	}
	return v.Cipher.Encrypt(f.Data)
}

// maxStoredSize allows for the armor and the header of an encrypted note.
func maxStoredSize(name string) int64 {
	if IsEncrypted(name) {
		return 2 * MaxNoteSize
	}
	return MaxNoteSize
}
