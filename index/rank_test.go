package index

import (
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"memvault/internal/fsutil"
	"memvault/vault"
)

// A Wednesday.
var rankNow = time.Date(2027, 3, 17, 15, 0, 0, 0, time.UTC)

func ranked(t *testing.T, q Query, notes ...*vault.Note) string {
	t.Helper()
	for i, n := range notes {
		n.ID = string(rune('a' + i))
		n.Name = n.ID + ".md"
	}
	ix := indexOf(t, notes)
	q.Now = rankNow
	order := ""
	for hit := range (Set{ix}).Rank(q) {
		order += hit.ID()
		if !(hit.Score > 0 && hit.Score < 1) {
			t.Errorf("%q gives %s the score %v", q.Text, hit.ID(), hit.Score)
		}
	}
	return order
}

func TestRank(t *testing.T) {
	notes := []*vault.Note{
		{Title: "Retry the upload", Created: rankNow.AddDate(0, -2, 0), Session: "one"},
		{Title: "Retry the payment", Created: rankNow.AddDate(0, 0, -1), Session: "two"},
		{Title: "Kubernetes probes", Body: "Idempotency matters.", Created: rankNow.AddDate(0, 0, -1), Session: "two"},
		{Title: "Add a footer", Created: rankNow.AddDate(-1, 0, 0), Session: "three"},
	}
	for query, want := range map[string]string{
		"retry":                     "ab",
		"retry yesterday":           "ba",
		"what did we do yesterday":  "bc",
		"what did we add yesterday": "bcd",
		"retry kubernetes probes":   "cba", // b was written with c
		"add idempotency":           "cd",  // "add" is as rare here, but says less
		"kuberentes":                "c",
		"idempotncy":                "c",
		"paymant":                   "b",
		"foter1":                    "",
	} {
		if got := ranked(t, Query{Text: query}, notes...); got != want {
			t.Errorf("%q finds %q, want %q", query, got, want)
		}
	}

	meaning := func(d Doc) (float64, bool) {
		similarity, known := map[string]float64{"a": -0.1, "c": 0.05, "d": 0.4}[d.ID()]
		return similarity, known
	}
	if got := ranked(t, Query{Text: "retry", Similarity: meaning}, notes...); got != "bad" {
		t.Errorf("with meaning, got %q", got)
	}
}

func TestFindPeriod(t *testing.T) {
	for text, want := range map[string]string{
		"what broke Yesterday?":     "2027-03-16 2027-03-17",
		"昨天的修复":                     "2027-03-16 2027-03-17",
		"this week":                 "2027-03-15 2027-03-22",
		"last week":                 "2027-03-08 2027-03-15",
		"last month":                "2027-02-01 2027-03-01",
		"in the past 3 days":        "2027-03-14 2027-03-18",
		"two weeks ago":             "2027-03-01 2027-03-08",
		"on Wednesday":              "2027-03-10 2027-03-11",
		"in October":                "2026-10-01 2026-11-01",
		"in May 2025":               "2025-05-01 2025-06-01",
		"on 3rd of June, 2026":      "2026-06-03 2026-06-04",
		"Feb 9":                     "2027-02-09 2027-02-10",
		"around 2026-12":            "2026-12-01 2027-01-01",
		"during 2026":               "2026-01-01 2027-01-01",
		"it may fail on port 2024":  "",
		"ticket 2024-77 in decline": "",
	} {
		got := ""
		if p, _ := findPeriod(text, rankNow); p != nil {
			got = p.start.Format(time.DateOnly) + " " + p.end.Format(time.DateOnly)
		}
		if got != want {
			t.Errorf("%q names %q, want %q", text, got, want)
		}
	}
}

func TestSnippet(t *testing.T) {
	m := NewMatcher("why retry with backoff")
	text := "We retry.\n" + strings.Repeat("Some words. ", 30) + "Retries use exponential backoff. " + strings.Repeat("More. ", 40)
	got := m.Snippet(text)
	if !strings.Contains(got, " Retries use exponential backoff.") || !strings.HasPrefix(got, "…") || len(got) > 160 {
		t.Errorf("got the snippet %q", got)
	}
	if got := m.Words(text); !slices.Equal(got, []string{"retry", "backoff"}) {
		t.Errorf("got the words %q", got)
	}
	if got := m.Snippet("Nothing with it."); got != "" {
		t.Errorf("got the snippet %q for no match", got)
	}
}

func FuzzQuery(f *testing.F) {
	f.Add("回调 last 99 years", strings.Repeat("修复", 60)+"回调")
	f.Add("31 feb 2020 crème", "[a](b.md) CREME [c](")
	f.Fuzz(func(t *testing.T, query, text string) {
		ranked(t, Query{Text: query}, &vault.Note{Body: text, Created: rankNow})
		if got := NewMatcher(query).Snippet(text); utf8.ValidString(text) && !utf8.ValidString(got) {
			t.Errorf("got the snippet %q", got)
		}
	})
}

func indexOf(t *testing.T, notes []*vault.Note) *Index {
	t.Helper()
	ix := &Index{Options: Options{Freshness: Cached}}
	if err := ix.add(len(notes), func(i int) (*vault.Note, fsutil.FileSig) { return notes[i], 0 }, time.Time{}); err != nil {
		t.Fatal(err)
	}
	return ix
}

func TestWordsAreFoundInOtherFormsAndWithoutAccents(t *testing.T) {
	for _, c := range [][2]string{
		{"сеть", "Настройка сети"},
		{"настройки", "Настройка сети"},
		{"сетей", "Настройка сети"},
		{"отчет", "Отчёты за месяц"},
		{"شبكة", "إعداد الشبكة"},
		{"كتب", "كَتَبَ"},
		{"שלום", "שָׁלוֹם"},
		{"οδοσ", "Η οδός"},
		{"ฐานข้อมูล", "ย้ายฐานข้อมูลไปเครื่องใหม่"},
		{"duoc", "Không được xóa"},
		{"ĐƯỢC", "Khong duoc xoa"},
		{"lodz", "Biuro Łódź"},
		{"strasse", "Die Straße"},
		{"kobenhavn", "Servere i København"},
		{"oeuvre", "Mise en œuvre"},
		{"sifir", "Sıfır hata"},
		{"Verbindung", "Alle Verbindungen schließen"},
		{"Verbindungen", "Die Verbindung bricht ab"},
		{"configurar", "Hemos configurado el servidor"},
		{"chiamata", "Le chiamate falliscono"},
		{"supprimé", "Nous supprimons le cache, supprimez-le"},
		{"sunucu", "Sunucular yeniden başladı"},
		{"tietokanta", "Virhe tietokantaan kirjoitettaessa"},
	} {
		if got := ranked(t, Query{Text: c[0]}, &vault.Note{Title: "Keep prices in cents"}, &vault.Note{Title: c[1]}); got != "b" {
			t.Errorf("%q finds %q, want only %q", c[0], got, c[1])
		}
	}
}

func TestOtherLanguagesEndingsDoNotApplyToEnglish(t *testing.T) {
	notes := []*vault.Note{
		{Title: "The server is slow to start"},
		{Title: "We serve it from the cache"},
		{Title: "Die Verbindung bricht ab"},
		{Title: "Alle Verbindungen schließen", Body: "Sonst hält der Pool sie offen, bis der Prozess endet."},
	}
	for query, want := range map[string]string{"server": "a", "Verbindung": "cd"} {
		if got := ranked(t, Query{Text: query}, notes...); got != want {
			t.Errorf("%q finds %q, want %q", query, got, want)
		}
	}
}
