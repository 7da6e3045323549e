package embed

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
)

func TestSynonymsLieClose(t *testing.T) {
	v := must(pulled(t, tinyModel(t)).Embed(t.Context(), []string{"The CAR.", "an automobilé", "money"}))
	if same, other := Dot(v[0], v[1]), Dot(v[0], v[2]); same < 0.99 || other > 0.5 {
		t.Errorf("cosines are %v for synonyms and %v for others", same, other)
	}
}

func testTokenizer(unigram bool) *tokenizer {
	t := &tokenizer{rules: rules{Unigram: unigram, Lower: true, StripAccents: true, First: 1, Last: 2}}
	t.setVocabulary([]string{"?", "<", ">", "pay", "##ment", "!", "修", "▁", "▁pay", "ment", "▁pa", "yment"})
	t.scores = []float32{0, 0, 0, -5, -9, -1, -1, -1, -2, -2, -1, -4}
	return t
}

func TestTokenize(t *testing.T) {
	for _, c := range []struct {
		unigram bool
		text    string
		want    []int32
	}{
		{false, "Páyment!修payday", []int32{1, 3, 4, 5, 6, 0, 2}},
		{false, strings.Repeat("pay ", 99), []int32{1, 3, 3, 3, 3, 3, 3, 2}},
		{true, "ｐayment ☃☃修", []int32{1, 8, 9, 7, 0, 6, 2}},
	} {
		if got := testTokenizer(c.unigram).tokenize(c.text, 8); !slices.Equal(got, c.want) {
			t.Errorf("tokenize(%q) = %v, want %v", c.text, got, c.want)
		}
	}
}

func FuzzTokenize(f *testing.F) {
	f.Add("payment \xff\x00 修\u0301", true)
	f.Add("##ment #", false)
	f.Fuzz(func(t *testing.T, text string, unigram bool) {
		tokens := testTokenizer(unigram).tokenize(text, 16)
		if len(tokens) > 16 || tokens[len(tokens)-1] != 2 || slices.Min(tokens) < 0 {
			t.Errorf("tokenize(%q) = %v", text, tokens)
		}
	})
}

func TestEndpoint(t *testing.T) {
	var request, answer string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request = r.URL.Path + " " + r.Header.Get("Authorization") + " " + string(must(io.ReadAll(r.Body)))
		if answer == "" {
			http.Error(w, "no such model", http.StatusNotFound)
		}
		_, _ = io.WriteString(w, answer)
	}))
	defer server.Close()
	e := &Endpoint{BaseURL: server.URL + "/v1/", Model: "m", Key: "made-up"}
	texts := []string{"a", "b"}

	_, err := e.Embed(t.Context(), texts)
	wantError(t, err, "404 Not Found: no such model")
	answer = `{"data":[{"index":1,"embedding":[0,2]}]}`
	_, err = e.Embed(t.Context(), texts)
	wantError(t, err, "one vector for each text")

	answer = `{"data":[{"index":1,"embedding":[0,2]},{"index":0,"embedding":[4,0]}]}`
	if got := must(e.Embed(t.Context(), texts)); got[0][0] != 1 || got[1][1] != 1 {
		t.Errorf("got %v, want unit vectors in the order of the texts", got)
	}
	if want := `/v1/embeddings Bearer made-up {"input":["a","b"],"model":"m"}`; request != want {
		t.Errorf("sent %s, want %s", request, want)
	}
}

func TestEndpointIsSentWhatItCanTake(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Input []string }
		_ = json.NewDecoder(r.Body).Decode(&request)
		switch text := request.Input[0]; {
		case r.URL.Path != "/v1/embeddings":
			http.NotFound(w, r)
		case text == "" || len(text) > 512:
			http.Error(w, "input is too large to process", http.StatusInternalServerError)
		default:
			_, _ = io.WriteString(w, `{"data":[{"embedding":[1]}]}`)
		}
	}))
	defer server.Close()
	for _, base := range []string{"", "/v1", "/v1/embeddings"} {
		for _, text := range []string{"", strings.Repeat("3f,", 900)} {
			if _, err := (&Endpoint{BaseURL: server.URL + base}).Embed(t.Context(), []string{text}); err != nil {
				t.Errorf("%d bytes to %q: %v", len(text), base, err)
			}
		}
	}
}
