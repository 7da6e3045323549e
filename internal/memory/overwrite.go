package memory

import (
	"context"
	"fmt"
	"strings"

	"memvault/internal/redact"
	"memvault/internal/textutil"
	"memvault/vault"
)

// Overwrite replaces the whole file of a note with what a person has typed, in
// the file's own line ends. Redaction could break its frontmatter, so a secret
// is refused instead.
func (s *Store) Overwrite(ctx context.Context, name, text string) error {
	if secrets := redact.Find(text); len(secrets) > 0 {
		return fmt.Errorf("line %d looks like a secret (%s); remove it", secrets[0].Line, secrets[0].Kind)
	}
	return s.Update(ctx, func(tx *Tx) error {
		old, err := s.Vault.ReadFile(name)
		if err != nil {
			return err
		}
		text = textutil.UnixLines(text)
		if first, _, _ := strings.Cut(string(old), "\n"); strings.HasSuffix(first, "\r") {
			text = strings.ReplaceAll(text, "\n", "\r\n")
		}
		return tx.write(vault.File{Name: name, Data: []byte(text), Replaces: vault.DigestOf(old)})
	})
}
