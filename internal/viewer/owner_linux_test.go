package viewer

import (
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"os/exec"
	"syscall"
	"testing"
)

func TestTheOwnerNeedsNoToken(t *testing.T) {
	s := emptyShop(t)
	server := httptest.NewServer(s.handler)
	defer server.Close()
	response, err := http.Get(server.URL)
	s.check(err)
	s.check(response.Body.Close())
	if response.StatusCode != http.StatusOK {
		t.Errorf("the owner gets %s", response.Status)
	}
	if os.Getuid() != 0 {
		return // only root can ask as someone else
	}
	const ask = `exec 3<>"/dev/tcp/${0/://}" && printf 'GET / HTTP/1.0\r\nHost: %s\r\n\r\n' "$0" >&3 && cat <&3`
	stranger := exec.Command("bash", "-c", ask, server.Listener.Addr().String())
	stranger.Dir, stranger.SysProcAttr = "/", &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
	answer, err := stranger.Output()
	if err != nil {
		t.Skipf("cannot ask as another user: %v", err)
	}
	mustHave(t, string(answer), "403 Forbidden")
}

func TestOwnerOfNeedsBothEndsOfAnOpenConnection(t *testing.T) {
	server := netip.MustParseAddrPort("127.0.0.1:37777")
	row := func(client, state, owner string) string {
		return "   0: " + inTable(netip.MustParseAddrPort(client)) + " " + inTable(server) + " " + state + " 00000000:00000000 00:00000000 00000000  " + owner + "        0 1234\n"
	}
	sockets := row("127.0.0.1:5000", "01", "1000") + row("127.0.0.2:5000", "01", "1001") + row("127.0.0.1:5001", "06", "0")
	for client, want := range map[string]string{"127.0.0.1:5000": "1000", "127.0.0.2:5000": "1001", "127.0.0.1:5001": "", "127.0.0.3:5000": ""} {
		if got := ownerOf(sockets, netip.MustParseAddrPort(client), server); got != want {
			t.Errorf("%s belongs to %q, want %q", client, got, want)
		}
	}
}
