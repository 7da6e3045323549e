package viewer

import (
	"crypto/subtle"
	"net"
	"net/http"
)

const tokenParameter = "token"

// Address returns the address that lets a browser in.
func Address(listener net.Listener, token string) string {
	return "http://" + listener.Addr().String() + "/?" + tokenParameter + "=" + token
}

// login lets in only the user, since anyone on a machine can reach its ports.
// Where the system cannot tell who asks, the token in the address does. From
// then on a browser has it in a cookie.
func login(token string, next http.Handler) http.Handler {
	isToken := func(given string) bool { return subtle.ConstantTimeCompare([]byte(given), []byte(token)) == 1 }
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Cookies do not tell ports apart, and two viewers may run side by side.
		_, port, _ := net.SplitHostPort(r.Host)
		name := "memvault-token-" + port
		query := r.URL.Query()
		if cookie, err := r.Cookie(name); err != nil || !isToken(cookie.Value) {
			if !isToken(query.Get(tokenParameter)) && !isFromOwner(r) {
				http.Error(w, "open the address that `memvault view` printed; its token is new at each start", http.StatusForbidden)
				return
			}
			http.SetCookie(w, &http.Cookie{Name: name, Value: token, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode})
		}
		if !query.Has(tokenParameter) {
			next.ServeHTTP(w, r)
			return
		}
		// The token stays out of links, and out of an address that may be copied.
		query.Del(tokenParameter)
		r = r.Clone(r.Context())
		r.URL.RawQuery = query.Encode()
		if r.Header.Get("Sec-Fetch-Dest") == "document" {
			http.Redirect(w, r, "http://"+r.Host+r.URL.RequestURI(), http.StatusSeeOther)
			return
		}
		next.ServeHTTP(w, r)
	})
}
