package memory

import (
	"memvault/internal/redact"
	"memvault/internal/scrub"
	"memvault/vault"
)

// Scrub returns text as it may be stored: without secrets or private spans,
// without a value that a session under way has shown to be secret, and without
// this machine's paths.
func (p Place) Scrub(text string) string {
	var redactor redact.Session
	redactor.Load(p.Journals().Secrets())
	return scrub.NewTree(p.Root, nil, "").Shorten(redactor.Text(text))
}

// scrubNote scrubs all of a note's text, given the sessions' secrets.
func (p Place) scrubNote(n *vault.Note, secrets []byte) {
	var redactor redact.Session
	redactor.Load(secrets)
	n.Redact(&redactor)
	n.MapText(scrub.NewTree(p.Root, nil, "").Shorten)
}
