package fsutil

import (
	"path/filepath"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// clockTick is the longest that a file system's clock stands still.
const clockTick = 20 * time.Millisecond

// basicInfo is FILE_BASIC_INFO.
type basicInfo struct {
	_             [2]int64
	write, change windows.Filetime
	_             [2]uint32
}

// SigOf returns a file's signature, and when it last changed. It includes the
// change time, which os.Lstat leaves out and a copy does not carry over.
func SigOf(path string) (FileSig, time.Time) {
	file, err := openForAttributes(path, windows.FILE_FLAG_OPEN_REPARSE_POINT)
	if err != nil {
		return UnknownSig, time.Time{}
	}
	defer windows.CloseHandle(file) //nolint:errcheck // the handle is valid
	var times basicInfo
	var info windows.ByHandleFileInformation
	err = windows.GetFileInformationByHandleEx(file, windows.FileBasicInfo, (*byte)(unsafe.Pointer(&times)), uint32(unsafe.Sizeof(times)))
	if err != nil || windows.GetFileInformationByHandle(file, &info) != nil {
		return UnknownSig, time.Time{}
	}
	if times.change == (windows.Filetime{}) {
		times.change = times.write // FAT keeps none
	}
	changed := times.change.Nanoseconds()
	sig := sigFrom(uint64(info.FileSizeLow), uint64(times.write.Nanoseconds()), uint64(changed), uint64(info.FileIndexLow))
	return sig, time.Unix(0, changed)
}

// A SigReader reads the signatures of many files.
type SigReader struct {
	dir string
}

// NewSigReader returns a SigReader for the files below dir.
func NewSigReader(dir string) *SigReader {
	return &SigReader{dir}
}

// Sig returns the signature of a file in a folder below dir.
func (s *SigReader) Sig(folder, base []byte) FileSig {
	found, _ := SigOf(filepath.Join(s.dir, string(folder), string(base)))
	return found
}

// Close frees what the SigReader holds.
func (s *SigReader) Close() {}
