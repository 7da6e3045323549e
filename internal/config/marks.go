package config

import (
	"strings"

	"memvault/internal/textutil"
)

// MarksVault reports whether dir holds a vault's settings, and not another
// program's file of the same name.
func MarksVault(dir string) bool {
	file, err := ReadVault(dir)
	return err == nil && IsVaultSettings(file.Text)
}

// IsVaultSettings is MarksVault for the text of a settings file.
func IsVaultSettings(data []byte) bool {
	if len(data) == 0 || len(data) > maxFileSize {
		return false
	}
	entries, err := Version{Text: data}.entries()
	if err != nil {
		entries = soundEntries(data)
	}
	settings, hasFormat, balance := Default().Settings(), false, 0
	for _, e := range entries {
		if s := find(settings, e.key); s == nil {
			balance--
		} else if s.setNode(e.value) == nil {
			balance++
			hasFormat = hasFormat || e.key == "format"
		}
	}
	return hasFormat && balance > 0
}

// soundEntries returns those of a broken file's top-level lines that can be read
// alone. A vault is still one while its settings have a conflict.
func soundEntries(data []byte) []entry {
	const mostLines = 200
	var entries []entry
	lines := strings.SplitN(textutil.Decode(data), "\n", mostLines+1)
	for _, line := range lines[:min(len(lines), mostLines)] {
		if strings.TrimLeft(line, " \t") == line {
			found, _ := Version{Text: []byte(line)}.entries()
			entries = append(entries, found...)
		}
	}
	return entries
}
