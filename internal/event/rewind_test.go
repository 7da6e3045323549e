package event_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"memvault/internal/event"
)

// standing returns the prompts of a transcript that were not undone.
func standing(t *testing.T, text string) string {
	t.Helper()
	undone, err := event.Rewound(strings.NewReader(text), "")
	if err != nil {
		t.Fatal(err)
	}
	var prompts []string
	for _, turn := range readAll(t, text, "", 0) {
		if first := turn.Events[0]; first.Kind == event.Prompt && !slices.Contains(undone, *first.Offset) {
			prompts = append(prompts, first.Text)
		}
	}
	return strings.Join(prompts, " ")
}

// claudeTree writes records such as "b<a": the prompt b, whose parent is a. A
// name in capitals is a compaction.
func claudeTree(records string) string {
	var text string
	for record := range strings.FieldsSeq(records) {
		id, parent, _ := strings.Cut(record, "<")
		kind := "user"
		if id == strings.ToUpper(id) {
			kind = "system"
		}
		link := strings.Replace(fmt.Sprintf(`"uuid":%q,"parentUuid":%q,`, id, parent), `""`, "null", 1)
		text += claudeLine(kind, fmt.Sprintf("%q", id), link)
	}
	return text
}

func TestRewound(t *testing.T) {
	codex := func(payload string) string { return `{"type":"event_msg","payload":{` + payload + "}}\n" }
	codexPrompt := func(text string) string { return codex(`"type":"user_message","message":"` + text + `"`) }
	gemini := func(id string) string { return `{"id":"` + id + `","type":"user","content":"` + id + "\"}\n" }
	for text, want := range map[string]string{
		claudeTree("a b<a c<b d<a"):     "a d",
		claudeTree("a b<a c<a d<c e<c"): "a c e",
		claudeTree("a b<a c"):           "c",
		claudeTree("a b<a X c<X"):       "a b c",
		claudeTree("a b<a c<lost d<c"):  "a b c d",
		claudeTree("a<b b<a c<lost"):    "a b c",

		codexPrompt("a") + codexPrompt("b") + codexPrompt("c") + codex(`"type":"thread_rolled_back","num_turns":2`) + codexPrompt("d"): "a d",
		codexPrompt("a") + codex(`"type":"thread_rolled_back","num_turns":9`) + codexPrompt("b"):                                       "b",

		`{"projectHash":"p"}` + "\n" + gemini("a") + gemini("b") + gemini("c") + `{"$rewindTo":"b"}` + "\n" + gemini("d"): "a d",
	} {
		if got := standing(t, text); got != want {
			t.Errorf("got %q, want %q of\n%s", got, want, text)
		}
	}
}

func FuzzRewound(f *testing.F) {
	f.Add(claudeTree("a b<a c<a X d<d"))
	f.Fuzz(func(t *testing.T, text string) {
		offsets, _ := event.Rewound(strings.NewReader(text), "")
		for _, offset := range offsets {
			if offset < 0 || offset >= int64(len(text)) {
				t.Errorf("%d is outside the transcript", offset)
			}
		}
	})
}
