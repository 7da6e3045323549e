package viewer

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"io"
	"net"
	"net/http"
)

const (
	tokenParameter = "token"
	tokenHeader    = "Memvault-Token"
	askForToken    = "open the address that `memvault view` printed; its token is new at each start"
)

// Address returns the address that lets a browser in.
func Address(listener net.Listener, token string) string {
	return "http://" + listener.Addr().String() + "/?" + tokenParameter + "=" + token
}

func isSecret(given, secret string) bool {
	return subtle.ConstantTimeCompare([]byte(given), []byte(secret)) == 1
}

// login lets in only the user, since anyone on a machine can reach its ports.
// Where the system cannot tell who asks, the token in the address does. From
// then on a cookie does.
func login(token string, next http.Handler) http.Handler {
	// A browser sends a cookie to every port of a host, so this one is only good for reading.
	pass := fmt.Sprintf("%x", sha256.Sum256([]byte(token)))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Two viewers may run side by side.
		_, port, _ := net.SplitHostPort(r.Host)
		name := "memvault-token-" + port
		query := r.URL.Query()
		hasToken := isSecret(query.Get(tokenParameter), token)
		if cookie, err := r.Cookie(name); err != nil || !isSecret(cookie.Value, pass) {
			if !hasToken && !isFromOwner(r) {
				http.Error(w, askForToken, http.StatusForbidden)
				return
			}
			http.SetCookie(w, &http.Cookie{Name: name, Value: pass, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode})
		}
		if !query.Has(tokenParameter) {
			next.ServeHTTP(w, r)
			return
		}
		// The token stays out of links, and out of an address that may be copied.
		query.Del(tokenParameter)
		r = r.Clone(r.Context())
		r.URL.RawQuery = query.Encode()
		if r.Header.Get("Sec-Fetch-Dest") != "document" {
			next.ServeHTTP(w, r)
			return
		}
		address := "http://" + r.Host + r.URL.RequestURI()
		if hasToken {
			address += "#" + tokenParameter + "=" + token // the page's script takes it from there
		}
		http.Redirect(w, r, address, http.StatusSeeOther)
	})
}

// giveOwner tells the token to a page that was opened without it, if the system says that it is the user's.
func giveOwner(token string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if !isFromOwner(r) {
			http.Error(w, askForToken, http.StatusForbidden)
			return
		}
		w.Header().Set("Content-Type", "text/plain")
		w.Header().Set("Cache-Control", "no-store")
		_, _ = io.WriteString(w, token)
	}
}

// fromOwnPage lets through only what the viewer's own script sends for its user.
func fromOwnPage(token string, next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("Origin") != "http://"+r.Host:
			http.Error(w, "only the viewer's own pages may change notes", http.StatusForbidden)
		case !isSecret(r.Header.Get(tokenHeader), token):
			http.Error(w, askForToken, http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	}
}
