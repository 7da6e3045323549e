package recall

import (
	"strings"
	"testing"

	"memvault/internal/shell"
	"memvault/vault"
)

func TestSameError(t *testing.T) {
	for _, c := range []struct {
		note, output string
		same         bool
	}{
		{"`AssertionError: 1998 != 1999`", "FAIL: test_total\nAssertionError: 2898 != 2899\nFAILED (failures=1)", false},
		{"`AssertionError: cart total is 1998`", "Traceback (most recent call last):\nAssertionError: cart total is 2898", true},
		{"`cart.go:12:3: undefined: money.FromFloat`", "# shop\n./web/page.go:90:11: undefined: money.FromFloat", true},
		{"`cart.go:12:3: undefined: money.FromFloat`", "./cart.go:12:3: undefined: money.Parse", false},
		{"`open /home/a/shop/rates.csv: no such file or directory`", "open /srv/rates.csv: no such file or directory", true},
		{"`open rates.csv: no such file or directory`", "open logo.png: no such file or directory", false},
		{"`no such file or directory`", "cat: logo.png: No such file or directory", false},
		{"`dial tcp 127.0.0.1:5432: connection refused`", "\x1b[1;31mError\x1b[0m: dial tcp 127.0.0.1:5432: connection refused", true},
		{"`dial tcp 127.0.0.1:5432: connection refused`", "dial tcp 127.0.0.1:6379: connection refused", false},
		{"`upload failed with status 413`", "upload failed with status 500", false},
		{"```\npanic: nil cart in session 7f3a9c01d2 after 12ms\n```", "panic: nil cart in session 00b1e2f3a4 after 3ms\nexit status 2", true},
		{"It said the lock file is out of date.", "The lock file is out of date", true},
		{"`cannot renew the lease`", "worker 3: sync: cannot renew the lease (attempt 2)", true},
		{"TestReserveTwoCarts failed now and then.", "--- FAIL: TestReserveTwoCarts (0.02s)\nFAIL", true},
		{"Checked with `go test ./... -run Checkout`.", "$ go test ./... -run Checkout\nerror: missing go.sum entry", false},
		{"Run `python3 -m unittest` first.", "python3 -m unittest\nImportError: cannot import name total", false},
		{"It ends with `exit status 1`.", "exit status 1\nCommand failed with exit code 1", false},
		{"`fatal: unable to read <hash>`", "fatal: unable to read 4b825dc642cb6eb9a060e54bf8d69288fbee4904", true},
		{"`fatal: unable to read 9c01d27f3a`", "Exit code 128\nfatal: unable to read 4b825dc642cb", true},
		{"`fatal: unable to read 9c01d27f3a`", "fatal: unable to read config.yaml", false},
		{"`fatal: bad object HEAD`", "fatal: bad object HEAD", true},
		{"It raised `KeyError: 'sku'`.", "Traceback (most recent call last):\n  File \"a.py\", line 3\nKeyError: 'sku'", true},
		{"It raised `KeyError: 'sku'`.", "KeyError: 'price'", false},
		{"`relation <name> does not exist`", "ERROR: relation \"order_lines\" does not exist", true},
		{`It says "la clé publique est introuvable".`, "Début\ngpg: la clé publique est introuvable\nFin", true},
		{"`command not found`", "bash: jq: command not found", false},
		{"Use `money.FromCentsRounded`.", "./cart.go:1:2: undefined: money.FromCentsRounded", false},
		{"`Command failed with exit code 1`", "Command failed with exit code 1", false},
		{"`error: permission denied`", "error: permission denied", false},
		{"报错 `错误：无法连接到数据库`", "错误：无法连接到数据库", true},
	} {
		if got := hasError(&vault.Note{Body: c.note}, messagesOf(shell.ErrorLines(c.output, true))); got != c.same {
			t.Errorf("note %q and output %q: same is %v", c.note, c.output, got)
		}
	}
}

func TestErrorLinesOfCommandsThatSucceed(t *testing.T) {
	if lines := shell.ErrorLines("pay.go:3:\treturn errors.New(\"cannot renew the lease\")", false); lines != nil {
		t.Errorf("source code gave %q", lines)
	}
	output := strings.Repeat("ok  shop/web\n", 100_000) + "panic: cannot renew the lease\n"
	if lines := shell.ErrorLines(output, false); len(lines) == 0 || lines[0] != "panic: cannot renew the lease" {
		t.Errorf("a failure behind a pipe gave %q", lines)
	}
}

func FuzzErrorLines(f *testing.F) {
	f.Add("a.go:1:2: \x1b[31merror at 127.0.0.1:80 (x.ts(1,2):")
	f.Fuzz(func(t *testing.T, output string) {
		for _, line := range shell.ErrorLines(output, true) {
			if !hasError(&vault.Note{When: []string{line}}, messagesOf([]string{line})) && !strings.ContainsAny(line, "<%.…") {
				t.Errorf("%q is not found in itself", line)
			}
		}
	})
}
