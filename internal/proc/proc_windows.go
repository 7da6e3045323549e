package proc

import (
	"errors"
	"path/filepath"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"
)

// describe returns the name and the parent of a running process.
func describe(pid int) (name string, parent int, running bool) {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION|windows.SYNCHRONIZE, false, uint32(pid))
	if err != nil {
		return "", 0, !errors.Is(err, windows.ERROR_INVALID_PARAMETER)
	}
	defer windows.CloseHandle(process) //nolint:errcheck // the handle is valid
	// One that has ended can be opened for as long as anything holds its handle.
	if state, _ := windows.WaitForSingleObject(process, 0); state == windows.WAIT_OBJECT_0 {
		return "", 0, false
	}
	var info windows.PROCESS_BASIC_INFORMATION
	_ = windows.NtQueryInformationProcess(process, windows.ProcessBasicInformation, unsafe.Pointer(&info), uint32(unsafe.Sizeof(info)), nil)
	var image [4 * windows.MAX_PATH]uint16
	length := uint32(len(image))
	_ = windows.QueryFullProcessImageName(process, 0, &image[0], &length)
	name = strings.ToLower(filepath.Base(windows.UTF16ToString(image[:])))
	return strings.TrimSuffix(name, ".exe"), int(info.InheritedFromUniqueProcessId), true
}

// parentPID is os.Getppid, which here would list every process in each hook.
func parentPID() int {
	_, parent, _ := describe(int(windows.GetCurrentProcessId()))
	return parent
}

func commandLine(pid int) []string {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err != nil {
		return nil
	}
	defer windows.CloseHandle(process) //nolint:errcheck // the handle is valid
	var info struct {
		line windows.NTUnicodeString
		_    [32 << 10]uint16 // which line points into
	}
	size := uint32(unsafe.Sizeof(info))
	if windows.NtQueryInformationProcess(process, windows.ProcessCommandLineInformation, unsafe.Pointer(&info), size, nil) != nil {
		return nil
	}
	args, _ := windows.DecomposeCommandLine(info.line.String())
	return args
}
