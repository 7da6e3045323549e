package redact

import (
	"strings"
	"testing"
)

func TestPersonalDataIsMaskedOnRequest(t *testing.T) {
	values := []string{
		"first.last+shop@gmail.com", "a_b@mail.acme.co.uk", "zoë@posteo.de", "12345678@163.com", "first.last%40acme.io",
		"+44 20 7946 0958", "+14155552671", "+1 (415) 555-2671", "+49 (0)30 901820", "+86-138-0013-8000", "+33.1.99.00.12.34",
		"+4520123456",
		"DE89370400440532013000", "GB82 WEST 1234 5698 7654 32", "fr14 2004 1010 0505 0001 3m02 606",
		"078-05-1120", "11010519491231002X", "529.982.247-25", "12345678Z", "X1234567L", "QQ 12 34 56 C", "RSSMRA85T10A562S",
		"2 55 08 14 168 025 38", "811228-9874", "900101-1234568",
	}
	for _, value := range values {
		for _, place := range []string{"§", "failed for §.", "Key (x)=(§) exists", `{"to":"§"}`, "请联系§吧", "<§>: unknown",
			"GET /users/a?b=§&c"} {
			text := strings.Replace(place, "§", value, 1)
			if got, want := (&Session{Personal: true}).Text(text), strings.Replace(place, "§", Mask, 1); got != want {
				t.Errorf("%q became %q", text, got)
			}
			// People may publish their own address in a note, and check does not refuse it.
			if !HasPersonalData(text) || Text(text) != text || len(Find(text)) > 0 {
				t.Errorf("%q is not personal data, or counts as a secret", text)
			}
		}
	}
	for _, place := range []string{`"ssn": "§"`, "customer_bsn=§", "her national ID number is §."} {
		if got := (&Session{Personal: true}).Text(strings.Replace(place, "§", "111222333", 1)); got != strings.Replace(place, "§", Mask,
			1) {
			t.Errorf("got %q", got)
		}
	}
}

func TestWhatOnlyLooksPersonalSurvives(t *testing.T) {
	for _, text := range []string{
		"git@github.com:acme/shop.git", "deploy@git.acme.io:team/shop.git", "ssh://dev@git.acme.io/shop", "ssh -p 22 deploy@web1.acme.io",
		"pkg@1.2.3", "@acme/ui@5.0.0-beta.dev", "tool@v1.2.3-rc.in", "pkg@latest", "icon@2x.png", "getty@tty1.service", "a@b.dot(c)",
		"dev@example.com", "dev@mail.example.org", "qa@shop.test", "me@localhost", "noreply@github.com", "aes128-gcm@openssh.com",
		"2027-01-02 10:00:00 +0100 2027", "v1.0.0+20130313144700", "+2147483647", "+1.2345678901", "+192.168.100.200", "+2024-01-02 10:11",
		"@@ -1,20 +1,2345 @@", "+120 -45", "DE89370400440532013001", "2024-01-0234", "123e4567-e89b-42d3-a456-426614174000",
		"1700000000000000000", "12345678A", "passport 2024-01-02", "order 111222333",
	} {
		if HasPersonalData(text) {
			t.Errorf("%q became %q", text, (&Session{Personal: true}).Text(text))
		}
	}
}
