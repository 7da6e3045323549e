package viewer

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"strconv"
	"strings"
)

const (
	defaultPort = 37777
	portsTried  = 100
)

// policy lets a page load only what the binary serves, and run no script that
// is written in the page itself.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self'; " +
	"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// Listen opens addr, which must be on this machine, since the viewer has no
// encryption. With no address it takes the first free port from 37777 on.
func Listen(addr string) (net.Listener, error) {
	if addr == "" {
		return listenFrom(defaultPort)
	}
	if _, err := strconv.Atoi(addr); err == nil {
		addr = ":" + addr
	}
	host, port, err := net.SplitHostPort(addr)
	if err != nil {
		return nil, fmt.Errorf("%w; write it like 127.0.0.1:%d", err, defaultPort)
	}
	if host == "" {
		host = "127.0.0.1"
	}
	if !isLoopback(host) {
		return nil, fmt.Errorf("the viewer does not encrypt what it sends, so it will not listen on %s; "+
			"use 127.0.0.1, and an SSH tunnel from another machine", host)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, fmt.Errorf("%w; leave out --addr to take a free port", err)
	}
	return listener, nil
}

func listenFrom(first int) (net.Listener, error) {
	for port := first; port < first+portsTried; port++ {
		if listener, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port)); err == nil {
			return listener, nil
		}
	}
	return nil, errors.New("found no free port; name one with --addr")
}

func isLoopback(host string) bool {
	addr, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && addr.IsLoopback()
}

// guard refuses whatever is not this machine's browser reading a page.
func guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", policy)
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("X-DNS-Prefetch-Control", "off")
		if reason := refusal(r); reason != "" {
			http.Error(w, reason, http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func refusal(r *http.Request) string {
	// A site that points its own name at 127.0.0.1 still sends that name. The
	// port is not compared, because a tunnel may change it.
	host, _, err := net.SplitHostPort(r.Host)
	if err != nil {
		host = strings.Trim(r.Host, "[]")
	}
	if !isLoopback(host) {
		return "the viewer answers only to 127.0.0.1 and localhost"
	}
	// Another site may link to a note, but not load one.
	origin, site := r.Header.Get("Origin"), r.Header.Get("Sec-Fetch-Site")
	embedded := (site == "cross-site" || site == "same-site") && r.Header.Get("Sec-Fetch-Dest") != "document"
	if embedded || origin != "" && origin != "http://"+r.Host {
		return "the viewer answers only its own pages"
	}
	return ""
}
