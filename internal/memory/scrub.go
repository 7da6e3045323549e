package memory

import (
	"encoding/json"

	"memvault/internal/capture"
	"memvault/internal/redact"
	"memvault/vault"
)

// Scrub returns text as it may be stored: without secrets or private spans,
// without a value that a session under way has shown to be secret, and without
// this machine's paths.
func (p Place) Scrub(text string) string {
	var redactor redact.Session
	redactor.Load(p.journals().Secrets())
	return capture.NewTree(p.Root, nil, "").Shorten(redactor.Text(text))
}

// scrubNote scrubs all of a note's text, given the sessions' secrets.
func (p Place) scrubNote(n *vault.Note, secrets []byte) {
	var redactor redact.Session
	redactor.Load(secrets)
	// A property's name may be all that shows its value to be a secret.
	if properties, err := json.Marshal(n.Properties); err == nil && len(n.Properties) > 0 {
		redactor.Text(string(properties))
	}
	tree := capture.NewTree(p.Root, nil, "")
	n.MapText(func(text string) string { return tree.Shorten(redactor.Text(text)) })
	// What the body shows to be a secret may stand bare in the title.
	if len(redactor.Learned()) > 0 {
		n.MapText(redactor.Text)
	}
}
