package keys

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"filippo.io/age"
	"filippo.io/age/armor"

	"memvault/internal/fsutil"
	"memvault/vault"
)

// A Ring is the keys of one vault, as one user sees them. It is a [vault.Cipher].
type Ring struct {
	Identities
	// VaultDir holds the list of recipients, which arrives through git.
	VaultDir string
	// AcceptedFile lists those that the user accepted, and does not. LockFile guards both lists.
	AcceptedFile, LockFile string
	// Notify is given what the user should know, such as that a key was made.
	Notify func(message string)

	mu         sync.Mutex
	stamp      string // of the files that recipients were worked out from
	recipients []age.Recipient
}

func (r *Ring) listed() list   { return list(filepath.Join(r.VaultDir, vault.RecipientsFile)) }
func (r *Ring) accepted() list { return list(r.AcceptedFile) }

// Recipients returns the keys that the vault lists.
func (r *Ring) Recipients() ([]Recipient, error) {
	listed, err := r.listed().read()
	if err != nil {
		return nil, err
	}
	accepted, err := r.accepted().read()
	if err != nil {
		return nil, err
	}
	own, _ := r.load()
	for i, recipient := range listed {
		listed[i].Own = slices.ContainsFunc(own, func(id identity) bool { return id.public == recipient.Key })
		listed[i].Accepted = listed[i].Own || has(accepted, recipient.Key)
	}
	return listed, nil
}

// Pending returns the listed keys that the user has not accepted.
func (r *Ring) Pending() ([]Recipient, error) {
	listed, err := r.Recipients()
	return slices.DeleteFunc(listed, func(r Recipient) bool { return r.Accepted }), err
}

// Own returns the user's public key for this vault, and makes a key if they
// have none. An SSH key is only ever chosen by listing or naming it.
func (r *Ring) Own() (Recipient, error) {
	listed, err := r.Recipients()
	if err != nil {
		return Recipient{}, err
	}
	if i := slices.IndexFunc(listed, func(r Recipient) bool { return r.Own }); i >= 0 {
		return listed[i], nil
	}
	if _, err := os.Lstat(DefaultFile()); err != nil && len(r.Files) == 0 {
		if err := r.create(); err != nil {
			return Recipient{}, err
		}
		r.Notify("made a key in " + DefaultFile() + "; back it up, since nothing else can open the notes encrypted to it")
	}
	own, faults := r.load()
	if len(own) == 0 || len(r.Files) == 0 && own[0].file != DefaultFile() {
		return Recipient{}, errors.Join(append(faults, errors.New("nothing was encrypted"))...)
	}
	return Recipient{Key: own[0].public, Own: true, Accepted: true}, nil
}

// Add lists keys in the vault, and accepts them.
func (r *Ring) Add(recipients ...Recipient) error {
	return r.locked(func() error {
		listed, err := r.Recipients()
		if err != nil {
			return err
		}
		// age would refuse every note from then on.
		audience := append(slices.DeleteFunc(listed, func(r Recipient) bool { return !r.Accepted }), recipients...)
		if slices.ContainsFunc(audience, func(r Recipient) bool { return r.postQuantum() != audience[0].postQuantum() }) {
			return errors.New("age cannot encrypt to post-quantum (age1pq1…) and other keys together; use one kind in a vault")
		}
		if err := r.listed().add(recipients); err != nil {
			return err
		}
		return r.accepted().add(recipients)
	})
}

// Remove takes keys off the vault's list. It also forgets having accepted any
// key that is not listed, so that one which comes back must be accepted again.
func (r *Ring) Remove(recipients ...Recipient) error {
	return r.locked(func() error {
		if err := r.listed().keep(func(key string) bool { return !has(recipients, key) }); err != nil {
			return err
		}
		listed, err := r.listed().read()
		if err != nil {
			return err
		}
		return r.accepted().keep(func(key string) bool { return has(listed, key) })
	})
}

func (r *Ring) locked(change func() error) error {
	unlock, err := fsutil.Lock(r.LockFile, 10*time.Second)
	if err != nil {
		return err
	}
	defer unlock()
	return change()
}

// Find returns the listed key that each text is the name, or the whole key, of.
func (r *Ring) Find(texts ...string) ([]Recipient, error) {
	listed, err := r.Recipients()
	if err != nil {
		return nil, err
	}
	var found []Recipient
	for _, text := range texts {
		given, _ := parseRecipient(strings.TrimSpace(text))
		matches := slices.DeleteFunc(slices.Clone(listed), func(r Recipient) bool {
			return r.Key != given.Key && (r.Name == "" || !strings.EqualFold(r.Name, text))
		})
		if len(matches) != 1 {
			return nil, fmt.Errorf("%d listed keys answer to that; give a whole key from `memvault key list`", len(matches))
		}
		found = append(found, matches[0])
	}
	return found, nil
}

// Encrypt returns an armored age file that the user and each accepted
// recipient can open.
func (r *Ring) Encrypt(plain []byte) ([]byte, error) {
	recipients, err := r.audience()
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	armored := armor.NewWriter(&out)
	w, err := age.Encrypt(armored, recipients...)
	if err != nil {
		return nil, err
	}
	_, err = w.Write(plain)
	if err := errors.Join(err, w.Close(), armored.Close()); err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}

func (r *Ring) audience() ([]age.Recipient, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	stamp := r.Stamp() + fsutil.SigText(string(r.listed())) + fsutil.SigText(string(r.accepted()))
	if stamp == r.stamp {
		return r.recipients, nil
	}
	own, err := r.Own()
	if err != nil {
		return nil, err
	}
	listed, err := r.Recipients()
	if err != nil {
		return nil, err
	}
	if !has(listed, own.Key) {
		listed = append(listed, own)
		r.Notify("the vault does not list your key, so others will not encrypt to it; run `memvault key add`")
	}
	var recipients []age.Recipient
	for _, candidate := range listed {
		if !candidate.Accepted {
			r.Notify(fmt.Sprintf("not encrypted to %s, which you have not accepted; "+
				"if you trust it, run `memvault key accept`, then `memvault reencrypt`", candidate))
			continue
		}
		recipient, err := ageRecipient(candidate.Key)
		if err != nil {
			return nil, err
		}
		recipients = append(recipients, recipient)
	}
	r.stamp, r.recipients = stamp, recipients
	return recipients, nil
}
