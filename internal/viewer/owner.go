package viewer

import (
	"encoding/binary"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"os"
	"strconv"
	"strings"
)

// isFromOwner reports whether the user who runs the viewer also holds the other
// end of the connection. Only Linux tells.
func isFromOwner(r *http.Request) bool {
	client, err := netip.ParseAddrPort(r.RemoteAddr)
	server, known := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	if err != nil || !known {
		return false
	}
	table := "/proc/net/tcp"
	if client.Addr().Is6() {
		table += "6"
	}
	sockets, _ := os.ReadFile(table)
	return ownerOf(string(sockets), client, server.AddrPort()) == strconv.Itoa(os.Getuid())
}

// ownerOf returns the user id of the open connection from one address to
// another, or "" if Linux's table of sockets has none.
func ownerOf(sockets string, from, to netip.AddrPort) string {
	const established, fieldsBeforeOwner = "01", 3
	_, rest, _ := strings.Cut(sockets, ": "+inTable(from)+" "+inTable(to)+" "+established+" ")
	line, _, _ := strings.Cut(rest, "\n")
	if fields := strings.Fields(line); len(fields) > fieldsBeforeOwner {
		return fields[fieldsBeforeOwner]
	}
	return ""
}

func inTable(address netip.AddrPort) string {
	var text string
	for ip := address.Addr().Unmap().AsSlice(); len(ip) > 0; ip = ip[4:] {
		text += fmt.Sprintf("%08X", binary.NativeEndian.Uint32(ip))
	}
	return fmt.Sprintf("%s:%04X", text, address.Port())
}
