package mcp_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"memvault/internal/mcp"
	"memvault/internal/memory"
	"memvault/internal/project"
	"memvault/internal/repo/repotest"
	"memvault/internal/workspace"
)

const teamToken = "made-up-token"

// teamVault has one note of each kind that a server may or may not show.
func teamVault(t *testing.T) mcp.Options {
	t.Helper()
	home := t.TempDir()
	for _, name := range []string{"HOME", "USERPROFILE", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "AppData", "LocalAppData"} {
		t.Setenv(name, home)
	}
	open := func(name string, notes ...memory.NewNote) *memory.Store {
		tree := repotest.New(t)
		tree.Write(".memory/config.yaml", "format: 1\nproject: "+name+"\n")
		m, err := memory.Open(memory.Options{Options: workspace.Options{Dir: tree.Dir}})
		for _, note := range notes {
			if err == nil {
				_, err = m.Add(t.Context(), note)
			}
		}
		if err != nil || project.Register(m.Env) != nil {
			t.Fatal(err)
		}
		return m
	}
	open("diary", memory.NewNote{Title: "Heron unlisted"})
	handbook := open("handbook", memory.NewNote{Title: "Heron added"})
	m := open("shop", memory.NewNote{Title: "Heron tracked"},
		memory.NewNote{Title: "Heron private", Inbox: true}, memory.NewNote{Title: "Heron sealed", Encrypt: true})
	if _, err := project.Add(t.Context(), m.Env, handbook.Root, ""); err != nil {
		t.Fatal(err)
	}
	return mcp.Options{Options: workspace.Options{Dir: m.Root}, Version: "test"}
}

func post(t *testing.T, handler http.Handler, authorization, method, params string, origin ...string) (int, string) {
	t.Helper()
	r := httptest.NewRequest(http.MethodPost, "/mcp", strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"`+method+`","params":`+params+`}`))
	r.Header.Set("Content-Type", "application/json")
	r.Header.Set("Accept", "application/json, text/event-stream")
	r.Header.Set("Authorization", authorization)
	r.Header["Origin"] = origin
	w := httptest.NewRecorder()
	handler.ServeHTTP(w, r)
	body, _ := io.ReadAll(w.Body)
	return w.Code, string(body)
}

func TestHTTPNeedsTheToken(t *testing.T) {
	handler := mcp.NewHandler(teamVault(t), mcp.Access{Token: teamToken})
	for _, authorization := range []string{"", "Bearer", "Bearer wrong", teamToken, "Basic " + teamToken, "Bearer " + teamToken + "x"} {
		if status, body := post(t, handler, authorization, "tools/list", "{}"); status != http.StatusUnauthorized || body != "" {
			t.Errorf("%q: got %d %s", authorization, status, body)
		}
	}
}

func TestHTTPRefusesAnotherOrigin(t *testing.T) {
	handler := mcp.NewHandler(teamVault(t), mcp.Access{Token: teamToken})
	for _, origin := range []string{"https://other.example", "null"} {
		if status, body := post(t, handler, "Bearer "+teamToken, "tools/list", "{}", origin); status != http.StatusForbidden {
			t.Errorf("%s: got %d %s", origin, status, body)
		}
	}
}

func TestHTTPShowsOnlyWhatIsShared(t *testing.T) {
	options := teamVault(t)
	const (
		search = `{"name":"search","arguments":{"query":"heron"}}`
		all    = `{"name":"mem_query","arguments":{"query":"heron","project":"*"}}`
		diary  = `{"name":"search","arguments":{"query":"heron","project":"diary"}}`
		store  = `{"name":"mem_store","arguments":{"title":"Heron stored"}}`
	)
	for _, c := range []struct {
		access     mcp.Access
		call, want string
	}{
		{mcp.Access{}, search, "tracked"},
		{mcp.Access{}, all, "tracked added"},
		{mcp.Access{}, diary, ""},
		{mcp.Access{Decrypt: true}, search, "tracked sealed"},
		{mcp.Access{}, store, ""},
		{mcp.Access{}, search, "tracked"},
		{mcp.Access{Write: true}, store, "stored"},
	} {
		c.access.Token = teamToken
		_, body := post(t, mcp.NewHandler(options, c.access), "bearer "+teamToken, "tools/call", c.call)
		var got []string
		for word := range strings.FieldsSeq("tracked added sealed private unlisted stored") {
			if strings.Contains(body, "eron "+word) || strings.Contains(body, "eron-"+word) {
				got = append(got, word)
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s with %+v: got %s", c.call, c.access, body)
		}
	}
	_, tools := post(t, mcp.NewHandler(options, mcp.Access{Token: teamToken}), "Bearer "+teamToken, "tools/list", "{}")
	if !strings.Contains(tools, `"mem_query"`) || strings.Contains(tools, `"mem_forget"`) || strings.Contains(tools, `"smart_`) {
		t.Errorf("got %s", tools)
	}
}
