package viewer

import (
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
		if _, err := Listen(addr); err == nil || !strings.Contains(err.Error(), "no login") {
			t.Errorf("Listen(%q) = %v", addr, err)
		}
	}
}
