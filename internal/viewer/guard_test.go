package viewer

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestGuard(t *testing.T) {
	for _, c := range []struct {
		host    string
		headers []string
		want    int
	}{
		{"127.0.0.1:37777", nil, 200},
		{"LOCALHOST:8000", nil, 200},
		{"[::1]", nil, 200},
		{"127.0.0.1:37777", []string{"Origin", "http://127.0.0.1:37777"}, 200},
		{"127.0.0.1:37777", []string{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document"}, 200},
		{"example.com:37777", nil, 403},
		{"127.0.0.1.example.com", nil, 403},
		{"localhost.example.com", nil, 403},
		{"", nil, 403},
		{"127.0.0.1:37777", []string{"Origin", "https://example.com"}, 403},
		{"127.0.0.1:37777", []string{"Origin", "http://127.0.0.1:3000"}, 403},
		{"127.0.0.1:37777", []string{"Origin", "null"}, 403},
		{"127.0.0.1:37777", []string{"Sec-Fetch-Site", "same-site", "Sec-Fetch-Dest", "script"}, 403},
	} {
		request := httptest.NewRequest(http.MethodGet, "/", http.NoBody)
		request.Host = c.host
		for i := 0; i < len(c.headers); i += 2 {
			request.Header.Set(c.headers[i], c.headers[i+1])
		}
		response := httptest.NewRecorder()
		guard(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})).ServeHTTP(response, request)
		if response.Code != c.want {
			t.Errorf("Host %q with %q: status %d, want %d", c.host, c.headers, response.Code, c.want)
		}
	}
}

func TestLogin(t *testing.T) {
	handler := login("right", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.URL.RawQuery) }))
	get := func(address, cookie, destination string) *httptest.ResponseRecorder {
		request := httptest.NewRequest(http.MethodGet, "http://127.0.0.1:37777"+address, http.NoBody)
		request.Header.Set("Cookie", cookie)
		request.Header.Set("Sec-Fetch-Dest", destination)
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, request)
		return response
	}
	for _, c := range [][2]string{{"/", ""}, {"/?token=", ""}, {"/events?token=wrong", ""}, {"/", "memvault-token-37777=wrong"}, {"/", "memvault-token-37778=right"}} {
		if got := get(c[0], c[1], "document"); got.Code != http.StatusForbidden || got.Header().Get("Set-Cookie") != "" {
			t.Errorf("%q: status %d", c, got.Code)
		}
	}
	first := get("/search?q=a&token=right", "", "document")
	cookie, attributes, _ := strings.Cut(first.Header().Get("Set-Cookie"), ";")
	if to := first.Header().Get("Location"); to != "http://127.0.0.1:37777/search?q=a#token=right" || !strings.Contains(attributes, "HttpOnly") {
		t.Errorf("sent to %q with a cookie of %q", to, attributes)
	}
	mustHave(t, cookie, "!right")
	for _, got := range []*httptest.ResponseRecorder{get("/search?q=a", cookie, "document"), get("/search?q=a&token=right", "", "")} {
		if got.Code != http.StatusOK || got.Body.String() != "q=a" {
			t.Errorf("status %d, with the query %q", got.Code, got.Body)
		}
	}
}

func TestListenPassesOverATakenPort(t *testing.T) {
	taken, err := Listen("0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = taken.Close() }()
	port := taken.Addr().(*net.TCPAddr).Port
	next, err := listenFrom(port)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = next.Close() }()
	if got := next.Addr().(*net.TCPAddr); got.Port <= port || !got.IP.IsLoopback() {
		t.Errorf("with port %d taken, listens on %s", port, got)
	}
	if _, err := Listen(taken.Addr().String()); err == nil {
		t.Error("a port that was asked for by name was swapped for another")
	}
}

func TestListenStaysOnThisMachine(t *testing.T) {
	for _, addr := range []string{"0.0.0.0:0", "[::]:0"} {
		if _, err := Listen(addr); err == nil || !strings.Contains(err.Error(), "SSH tunnel") {
			t.Errorf("Listen(%q) = %v", addr, err)
		}
	}
}
