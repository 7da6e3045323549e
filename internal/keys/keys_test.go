package keys

import (
	"crypto/ed25519"
	"encoding/pem"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"filippo.io/age"
	"golang.org/x/crypto/ssh"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func ringWith(t *testing.T, vaultDir string, private []byte) *Ring {
	t.Helper()
	state := t.TempDir()
	file := filepath.Join(state, "key")
	if err := os.WriteFile(file, private, 0o600); err != nil {
		t.Fatal(err)
	}
	return &Ring{
		Identities: Identities{Files: []string{file}}, VaultDir: vaultDir, Notify: func(string) {},
		AcceptedFile: filepath.Join(state, "accepted"), LockFile: filepath.Join(state, "lock"),
	}
}

func TestOnlyAcceptedRecipientsCanRead(t *testing.T) {
	dir := t.TempDir()
	_, sshKey, _ := ed25519.GenerateKey(nil)
	first := ringWith(t, dir, []byte("\ufeff"+must(age.GenerateX25519Identity()).String()+"\r\n"))
	second := ringWith(t, dir, pem.EncodeToMemory(must(ssh.MarshalPrivateKey(sshKey, ""))))
	secondReads := func() bool {
		stored := must(first.Encrypt([]byte("text")))
		stored = []byte(strings.ReplaceAll(string(stored), "\n", "\r\n")) // as autocrlf would
		if got := must(first.Decrypt(stored)); string(got) != "text" {
			t.Fatalf("got %q", got)
		}
		got, _ := second.Decrypt(stored)
		return string(got) == "text"
	}
	key := must(second.Own())
	for _, step := range []struct {
		what   string
		change func(...Recipient) error
		reads  bool
	}{
		{"listing itself", second.Add, false},
		{"being accepted", first.Add, true},
		{"being removed", first.Remove, false},
		{"listing itself again", second.Add, false},
	} {
		if err := step.change(key); err != nil {
			t.Fatal(err)
		}
		if secondReads() != step.reads {
			t.Errorf("after %s, reading is not %v", step.what, step.reads)
		}
	}
}

func TestUnusableKeysAreNamed(t *testing.T) {
	_, sshKey, _ := ed25519.GenerateKey(nil)
	for want, private := range map[string][]byte{
		"holds no age or SSH private key": []byte("hello"),
		"has a passphrase":                pem.EncodeToMemory(must(ssh.MarshalPrivateKeyWithPassphrase(sshKey, "", []byte("x")))),
	} {
		ring := ringWith(t, t.TempDir(), private)
		if _, err := ring.Encrypt(nil); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), ring.Files[0]) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestParseRecipients(t *testing.T) {
	id := must(age.GenerateX25519Identity())
	public := id.Recipient().String()
	got := must(ParseRecipients([]byte("\ufeff# the team\r\n\r\n# laptop\r\n  " + strings.ToUpper(public) + " \r\n" + public)))
	if len(got) != 1 || got[0] != (Recipient{Key: public, Name: "laptop"}) {
		t.Errorf("got %v", got)
	}
	if _, err := ParseRecipients([]byte("\n" + id.String())); err == nil || err.Error() != "line 2: this is a private key; give its public key" {
		t.Errorf("got %v", err)
	}
}

func TestKeysThatAgeCannotMixAreRefused(t *testing.T) {
	dir := t.TempDir()
	classic := ringWith(t, dir, []byte(must(age.GenerateX25519Identity()).String()))
	hybrid := ringWith(t, dir, []byte(must(age.GenerateHybridIdentity()).String()))
	if err := classic.Add(must(classic.Own()), must(hybrid.Own())); err == nil || !strings.Contains(err.Error(), "post-quantum") {
		t.Errorf("got %v", err)
	}
	must(classic.Encrypt([]byte("text")))
	if err := hybrid.Add(must(hybrid.Own())); err != nil {
		t.Error(err)
	}
	must(hybrid.Decrypt(must(hybrid.Encrypt([]byte("text")))))
}
