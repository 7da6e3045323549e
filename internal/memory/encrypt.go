package memory

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"memvault/internal/fsutil"
	"memvault/internal/keys"
	"memvault/vault"
)

const (
	diffDriver = "memvault"
	// The armor has no lines that git could merge; lists of keys add up.
	attributes = "*" + vault.EncryptedSuffix + " diff=" + diffDriver + " merge=binary\n/" + vault.RecipientsFile + " merge=union\n"
)

// useKeys lets the vault read and write encrypted notes. It reads no file.
func (m *Memory) useKeys() {
	m.Keys = &keys.Ring{VaultDir: m.Vault.Dir, StateDir: m.State.Shared, Notify: m.notify}
	m.Keys.Files = m.Config.Identities
	m.Vault = &vault.Vault{Dir: m.Vault.Dir, Cipher: m.Keys}
}

// keysStamp makes the index follow the user's keys: notes that they lock or
// unlock are read again.
func (m *Memory) keysStamp() string {
	if !m.Vault.Exists(vault.RecipientsFile) {
		return ""
	}
	return m.Keys.Stamp()
}

// chooseEncryption drops the name of a new note that is to be encrypted, since
// that name gives its title away, and returns whether the note is the inbox's.
func (m *Memory) chooseEncryption(n *vault.Note, inbox bool) bool {
	n.Encrypted = n.Encrypted || m.Config.Encrypt || vault.IsEncrypted(n.Name)
	if n.Encrypted && n.Name != "" && !vault.IsEncrypted(n.Name) {
		if n.Encrypted = !m.Vault.Exists(n.Name); n.Encrypted {
			inbox, n.Name = n.InInbox(), ""
		}
	}
	return inbox
}

// readyToWrite sets up encryption on its first use, and refuses a new note in
// plain text where all are to be encrypted.
func (m *Memory) readyToWrite(files []vault.File) error {
	for _, file := range files {
		if m.Config.Encrypt && !vault.IsEncrypted(file.Name) && !m.Vault.Exists(file.Name) {
			return fmt.Errorf("%s would be in plain text, and the setting encrypt is on", m.PathOf(file.Name))
		}
	}
	switch {
	case !slices.ContainsFunc(files, func(f vault.File) bool { return vault.IsEncrypted(f.Name) }):
		return nil
	case m.Vault.Exists(vault.RecipientsFile):
		m.ShowDiffs(true)
		return nil
	}
	return m.AddKeys()
}

// AddKeys lists public keys in the vault and accepts them. The user's own is
// listed too, and made if they have none.
func (m *Memory) AddKeys(recipients ...keys.Recipient) error {
	if m.Config.ReadOnly != nil {
		return m.Config.ReadOnly
	}
	own, err := m.Keys.Own()
	if err != nil {
		return err
	}
	if own.Name == "" && m.Repo != nil {
		own.Name = m.Repo.UserName()
	}
	if err := m.Keys.Add(append([]keys.Recipient{own}, recipients...)...); err != nil {
		return err
	}
	m.ShowDiffs(true)
	existing, _ := m.Vault.ReadStored(".gitattributes")
	if strings.Contains(string(existing), "diff="+diffDriver) {
		return nil
	}
	return fsutil.WriteFile(m.Vault.Path(".gitattributes"), append([]byte(attributes), existing...), 0o644)
}

// ShowDiffs has git in this clone show encrypted notes as text, or no longer.
// It does nothing for a vault that has never been encrypted.
func (m *Memory) ShowDiffs(readable bool) {
	if m.Repo == nil || readable && !m.Vault.Exists(vault.RecipientsFile) {
		return
	}
	command := ""
	if readable {
		command = "memvault key decrypt"
	}
	if err := m.Repo.SetTextconv(context.Background(), diffDriver, command); err != nil {
		m.Log.Warn("cannot set up git diff for encrypted notes", "error", err)
	}
}
