package fsutil

import (
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows"
)

// Resolve returns the one true name of the file at an absolute path. It asks
// the system, as git does, since filepath.EvalSymlinks fails below a junction.
func Resolve(path string) (string, error) {
	if name := finalName(path); name != "" {
		return name, nil
	}
	// Either there is no such file, or it is on a drive that cannot say.
	return filepath.EvalSymlinks(path)
}

func finalName(path string) string {
	file, err := openForAttributes(path, 0)
	if err != nil {
		return ""
	}
	defer windows.CloseHandle(file) //nolint:errcheck // the handle is valid
	buffer := make([]uint16, windows.MAX_LONG_PATH)
	length, err := windows.GetFinalPathNameByHandle(file, &buffer[0], uint32(len(buffer)), 0)
	if err != nil || int(length) >= len(buffer) {
		return ""
	}
	name := windows.UTF16ToString(buffer[:length])
	if share, remote := strings.CutPrefix(name, `\\?\UNC\`); remote {
		return `\\` + share
	}
	return strings.TrimPrefix(name, `\\?\`)
}

// openForAttributes opens a file or folder only to learn about it, which gets in no
// other program's way.
func openForAttributes(path string, flags uint32) (windows.Handle, error) {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return windows.InvalidHandle, err
	}
	const share = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	flags |= windows.FILE_FLAG_BACKUP_SEMANTICS
	return windows.CreateFile(name, windows.FILE_READ_ATTRIBUTES, share, nil, windows.OPEN_EXISTING, flags, 0)
}
