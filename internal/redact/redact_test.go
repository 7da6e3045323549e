package redact

import (
	"bytes"
	"encoding/base64"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

const alnum = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

// random makes up keys at run time, so that no scanner trips on this file.
func random(alphabet string, n int) string {
	source := rand.New(rand.NewPCG(uint64(n), uint64(len(alphabet))))
	key := make([]byte, n)
	for i := range key {
		key[i] = alphabet[source.IntN(len(alphabet))]
	}
	return string(key)
}

func pem(label string) string { return "-----" + label + " RSA PRIVATE" + " KEY-----" }

func TestKeysAreMaskedAnywhere(t *testing.T) {
	keys := []string{
		"ghp" + "_" + random(alnum, 36),
		"AKIA" + random("ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", 16),
		"sk-ant" + "-api03-" + random(alnum, 93) + "AA",
		"sk-" + random(alnum, 48),
		"sk" + "_live_" + random(alnum, 24),
		"gsk" + "_" + random(alnum, 52),
		"xoxb" + "-" + random("0123456789", 12) + "-" + random("0123456789", 13) + "-" + random(alnum, 24),
		"eyJ" + random(alnum, 33) + ".eyJ" + random(alnum, 60) + "." + random(alnum, 43),
	}
	for _, key := range keys {
		for _, place := range []string{"§", "use §, then", "(§).", `"a\n§\n"`, "用§吧", "https://x.test/?k=§&b"} {
			want := strings.Replace(place, "§", Mask, 1)
			if got := Text(strings.Replace(place, "§", key, 1)); got != want {
				t.Errorf("%s: got %q, want %q", key, got, want)
			}
		}
	}
}

func TestCardNumbersAreMaskedButNotThoseForTests(t *testing.T) {
	for text, masked := range map[string]bool{
		"4539 1488" + " 0343 6467": true, "4539-1488" + "-0343-6467": true, "3714 496353" + " 98431": true,
		"4539 1488 0343 6468": false, "4242 4242 4242 4242": false, "2024 2025 2026 2027": false, "45391488" + "03436467": false,
	} {
		if got := Text("it fails for " + text + " 12/29"); (got == "it fails for "+Mask+" 12/29") != masked {
			t.Errorf("%s became %q", text, got)
		}
	}
	if got := Text("my card is 45391488" + "03436467."); got != "my card is "+Mask+"." {
		t.Errorf("got %q", got)
	}
}

func TestValuesAreMaskedByTheirPlace(t *testing.T) {
	word, token := "tulip"+"42x", random("0123456789abcdef", 32)
	for value, places := range map[string][]string{
		word: {
			"password=§", "DB_PASSWORD = '§'", `{"password": "§", "user": "a"}`, `{\"password\":\"§\"}`, "password: §\n",
			`password: str = "§"`, "<password>§</password>", "run --password § now", "PGPASSWORD=§ psql",
			"Server=a;Password=§;Port=1", `os.Setenv("DB_PASSWORD", "§")`, "- name: DB_PASSWORD\n  value: §",
			"postgres://app:§@db/shop", "redis://:§@cache", "app:§@tcp(db)/shop", "curl -u app:§ x.test",
			"mysql -u app -p§ shop", "CREATE USER a IDENTIFIED BY '§';", "The password for staging is §.",
			"**Password:** §", "数据库密码是§，谢谢", "パスワード：§",
			"log in with admin / §", `[["DB_PASSWORD", "§"]]`, `run "--password" "§"`,
		},
		"Winter" + "2031!": {
			"use § as the password", "the creds are deploy:§.", "I reset the password (it's now `§`)", "user ci, pass §",
			"you can log in with **§**",
		},
		"p@ss/" + "w0rd#1":              {"amqp://app:§@queue/vhost", "password=§"},
		"sword" + "fish":                {"password=§", "password: §", "The password is §.", `secret = "§"`},
		random("0123456789abcdef", 700): {"token=§ next", `{"secret": "§"}`},
		token:                           {"Authorization: Bearer §", `-H "X-Api-Key: §"`, "token=§&a=b", "authToken: '§'", "my token is §"},
	} {
		for _, place := range places {
			want := strings.Replace(place, "§", Mask, 1)
			if got := Text(strings.Replace(place, "§", value, 1)); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	}
}

func TestOrdinaryTextSurvives(t *testing.T) {
	commit := random("0123456789abcdef", 40)
	for _, text := range []string{
		"commit " + commit, "fix the token " + commit, "key: " + commit,
		"session 123e4567-e89b-42d3-a456-426614174000",
		"example.com/a v1.0.0 h1:" + random(alnum, 43) + "=",
		"password = os.Getenv(\"DB_PASSWORD\")", "Password: cfg.Password,", "password: string;", "connect(password=password)",
		"PASSWORD=$DB_PASSWORD", "password: ${{ secrets.DB }}", "API_KEY=<your key>", "API_KEY=\nOTHER=1",
		"--- PASS: TestTotal2 (0.00s)", "PWD=/srv/app", "max_tokens: 1200", "token = lexer.next()", `"password": "Enter your password"`,
		"The password is hashed with bcrypt.", "postgres://app:${PASSWORD}@db/shop", "http://localhost:3000/@scope/pkg",
		"the revision identified by name", "the --password option is ignored", "user, password = split\n", "GET /secret HTTP/1.1",
		"the password is argon2id", "The password is required.", "socks5://<user>:<password>@proxy-host",
		"Password *uint16", "User{Password: &zeroValue}", "PrivateKey: testRSA2048PrivateKey,", "FILTER_PASS = 0x1",
		"hash the password with sha256 or argon2", "the password check moved to parsePKCS8Key",
		"log in and fill the username and password fields.",
		"credentials for user42x expired in v1.2.3", "the login page is at auth/login2", "log the error with code1234",
		"the password bug came with 9fceb02d",
		"log in as admin with password authentication", "sign in with admin / editor roles", "password rules: see k7f3q9d2mx",
		"the tests pass with react18", "a signed integer, as in vpx16ger2s",
		"Set `API_KEY`, `TENANT_ID` and `--password` explicitly.", `["GEMINI_API_KEY"], "config"`, "API_KEY=xai-...",
		"the [`Set-Cookie` attribute][rfc-6265-5.2.5]",
		"git@example.com:team/shop.git", "s.handleIncomingConnection(c)", "ssh -i <private key> host",
		"if block == \"" + pem("BEGIN") + "\" {\n\treturn parse(block)\n}",
	} {
		if got := Text(text); got != text {
			t.Errorf("got %q, want %q", got, text)
		}
	}
}

func TestBlocks(t *testing.T) {
	lines := random(alnum, 64) + "\n" + random(alnum+"+/", 64) + "\n"
	for text, want := range map[string]string{
		"a <private>b</private> c":                               "a § c",
		"a <PRIVATE>b\n<Private>c</private>d</pRivate > e":       "a § e",
		"a <private why=\"x\">b</private> c <private>d\ne":       "a § c §" + CutNotice,
		"a\n" + pem("BEGIN") + "\n" + lines + pem("END") + "\nb": "a\n§\nb",
		"a\n" + pem("BEGIN") + "\n" + lines + "and so on":        "a\n§\nand so on",
		"the tail:\n" + lines + pem("END"):                       "the tail:\n§",
	} {
		if got, want := Text(text), strings.ReplaceAll(want, "§", Mask); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestFindNamesKindAndLine(t *testing.T) {
	text := "one\npassword=" + "tulip42x\n\nghp" + "_" + random(alnum, 36) + "\npassword=" + Mask
	want := []Finding{{"password", 2}, {"github-pat", 4}}
	if got := Find(text); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSessionMasksEchoesInAnotherProcess(t *testing.T) {
	var first, second Session
	first.Text("<private>the door code is bluebird, ask Zanzibar for x9-42!</private> password=" + "tulip42x POSTGRES_PASSWORD=postgres")
	learned := first.Learned()
	if bytes.Contains(learned, []byte("tulip")) || len(first.Learned()) != 0 {
		t.Fatal("the hashes hold a value, or are handed out twice")
	}
	second.Load(learned)
	got := second.Text("Bluebird and x9-42! open the door; zanzibar用tulip42x on postgres")
	if want := strings.ReplaceAll("§ and § open the door; §用§ on postgres", "§", Mask); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestExcerpt(t *testing.T) {
	filler := strings.Repeat("a line of output\n", 2000)
	data := base64.StdEncoding.EncodeToString([]byte(random(alnum, 1<<20)))
	var wrapped string
	for line := range slices.Chunk([]byte(data[:760]), 76) {
		wrapped += string(line) + "\n"
	}
	for name, c := range map[string]struct{ text, gone string }{
		"span across the cut": {filler + "<private>" + filler + "bluebird</private>\n", "bluebird"},
		"one line of base64":  {data, data[:20]},
		"wrapped base64":      {wrapped, data[80:100]},
		"wide characters":     {strings.Repeat("界", 9000), "\ufffd"},
	} {
		got := new(Session).Excerpt("head "+c.text+" tail", 1000)
		if len(got) > 1000 || !utf8.ValidString(got) || strings.Contains(got, c.gone) ||
			!strings.HasPrefix(got, "head ") || !strings.HasSuffix(got, " tail") {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestEveryPatternCompiles(t *testing.T) {
	for _, shape := range slices.Concat(gitleaksShapes[:], ownShapes[:]) {
		if compiled(shape.pattern).MatchString("") {
			t.Errorf("%s matches nothing at all", shape.kind)
		}
	}
	for _, phrase := range knownPhrases {
		if compiled(phrase.pattern).NumSubexp() == 0 {
			t.Errorf("%s has no group", phrase.keyword)
		}
	}
}

func TestColoursHideNoSecret(t *testing.T) {
	value := random(alnum, 14)
	for coloured, want := range map[string]string{
		"db_\x1b[01;31m\x1b[Kpassword\x1b[m\x1b[K=" + value:                   "db_password=" + Mask,
		"\x1b[34;1m\"apiKey\"\x1b[0m: \x1b[0;32m\"" + value + "\"\x1b[0m":     `"apiKey": "` + Mask + `"`,
		"\x1b[1mghp_" + random(alnum, 36) + "\x1b(B\x1b[m":                    Mask,
		"\x1b]8;;file:///a.go\x07a.go\x1b]8;;\x1b\\ \x1b[31mfailed\x1b[39m\n": "a.go failed\n",
	} {
		if got := Text(coloured); got != want {
			t.Errorf("%q became %q, want %q", coloured, got, want)
		}
		if found := Find(coloured); len(found) != strings.Count(want, Mask) {
			t.Errorf("%q holds %v", coloured, found)
		}
	}
}

func FuzzText(f *testing.F) {
	for _, seed := range []string{
		"password=" + "tulip42x tulip42x", "<private>a is bcde</private>bcde", "a://b:cde@f", "Cookie: a=1; b=2",
		pem("BEGIN") + random(alnum, 64) + pem("END"), "token: \"Bearer " + random(alnum, 30), "密码是abc123", "mysql -pabcd --secret x1y2",
		"log in as a with admin / bcdefg1, use **Abcd12!** as the pw",
		"`<private>` a@b.io +44 20 7946 0958 GB82 WEST 1234 ssn 078-05-1120 \u200d\n```\n<Private>\n```",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		once := Text(text)
		if twice := Text(once); twice != once {
			t.Errorf("%q became %q, then %q", text, once, twice)
		}
		if personal := (&Session{Personal: true}).Text(text); HasPersonalData(personal) {
			t.Errorf("%q still holds personal data", personal)
		}
		if found := Find(once); len(found) > 0 {
			t.Errorf("%q still holds %v", once, found)
		}
		if utf8.ValidString(text) && !utf8.ValidString(once+new(Session).Excerpt(text, 40)) {
			t.Errorf("%q was cut inside a character", text)
		}
	})
}

// No text around a secret lets it through, whole or clipped.
func FuzzSurroundings(f *testing.F) {
	f.Add("token: \"", "\x1b[0m</private>", 100)
	f.Add(strings.Repeat("word ", 600), strings.Repeat("界", 900), 300)
	key, hidden := "ghp"+"_"+random(alnum, 36), "zanzibar77"
	f.Fuzz(func(t *testing.T, before, after string, limit int) {
		text := before + "\n" + key + "\n<private>" + hidden + "</private>\n" + after
		for _, got := range []string{Text(text), new(Session).Excerpt(text, 40+max(0, limit%5000))} {
			if strings.Contains(got, key[4:20]) || strings.Contains(got, key[24:]) || strings.Contains(got, hidden) {
				t.Errorf("%q became %q", text, got)
			}
		}
	})
}

func BenchmarkExcerpt(b *testing.B) {
	text := strings.Repeat("internal/auth/token.go:12: key, err := parseSigningKey(config.Secret) // see RFC7519\n", 100)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		new(Session).Excerpt(text, len(text))
	}
}

func TestPasswordsInCommandsCallsAndTables(t *testing.T) {
	for _, place := range []string{
		"sqlcmd -S db -U sa -P §", "mongosh -u bob -p §", "anydb -p '§' --username bob", "bcp t out f -U sa -P § -c",
		"sqlplus scott/§@orcl", "jdbc:oracle:thin:scott/§@db:1521:x", "keytool -list -storepass §", "jarsigner -keypass § a.jar",
		"openssl rsa -passin pass:§", `get(u, auth=("bob", "§"))`, `req.SetBasicAuth(user, "§")`, `smtp.login('bob', '§')`,
		"echo § | sudo -S ls", `echo "§" | docker login --password-stdin`, "gh secret set DB --body §",
		"aws ssm put-parameter --name /db/password --value §", "ldapsearch -D cn=admin -w §",
		"| password | § |", "| User | DB password |\n|---|---|\n| bob | `§` |\n",
	} {
		want := strings.Replace(place, "§", Mask, 1)
		if got := Text(strings.Replace(place, "§", "Tig3r"+"Xy1", 1)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	for _, text := range []string{
		"psql -U bob -p 5432", "docker run -u node -w /srv/App2 -p 80:80 web", "mkdir -p Build2024", "mysql -u root -p shop2",
		"echo done2 | sudo tee log", "echo $PW | sudo -S ls", "sqlplus / as sysdba", `auth("user", "admin")`, "uses: actions/checkout@v4",
		"| password | varchar(255) |", "| Password | Required |\n|---|---|\n| string | yes |", "| token | uint64 |",
	} {
		if got := Text(text); got != text {
			t.Errorf("got %q, want %q", got, text)
		}
	}
}
