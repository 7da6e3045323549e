package vault

import (
	"encoding/json"
	"slices"

	"memvault/internal/redact"
)

// Redact masks the secrets in all of a note's text, and those that redactor
// knows already. The author is no personal data to hide: git publishes it too.
func (n *Note) Redact(redactor *redact.Session) {
	// A property's name may be all that shows its value to be a secret.
	if len(n.Properties) > 0 {
		properties, _ := json.Marshal(n.Properties) // a parsed note holds only what JSON can
		redactor.Text(string(properties))
	}
	kind, author, known := n.Type, n.Author, redactor.Len()
	n.Author = ""
	n.MapText(redactor.Text)
	// What the body shows to be a secret may stand bare in the title.
	if redactor.Len() > known {
		n.MapText(redactor.Text)
	}
	personal := redactor.Personal
	redactor.Personal = false
	n.Author = redactor.Text(author)
	redactor.Personal = personal
	if slices.Contains(Types(), kind) {
		n.Type = kind // though a private span may have had the word
	}
}

// Redacted returns a copy of the note that an agent may be shown. A file that
// was written in an editor has never been redacted.
func (n *Note) Redacted() *Note {
	shown := *n
	shown.Redact(new(redact.Session))
	shown.ID, shown.Path = n.ID, redact.Visible(n.Path)
	return &shown
}
