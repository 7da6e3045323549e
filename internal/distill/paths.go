package distill

import (
	"path"
	"slices"
	"strings"
)

// inRepository reports whether capture could make a path relative to the repository.
func inRepository(file string) bool {
	return file != "" && !strings.ContainsAny(file[:1], `/\~$`) && !strings.HasPrefix(file, "..") && !strings.Contains(file, ":")
}

func isTest(file string) bool {
	name := strings.TrimSuffix(path.Base(file), path.Ext(file))
	return testPaths.In(strings.ReplaceAll(strings.ToLower(file), "_", " ")) || strings.HasSuffix(name, "Test") || strings.HasSuffix(name, "Tests")
}

// isCode reports whether a file has a part in what the product does.
func isCode(file string) bool {
	name := strings.ToLower(path.Base(file))
	return !isTest(file) && (!sidePaths.In(name) || buildTexts.In(name))
}

// covers reports whether file is one of paths, or below one.
func covers(paths []string, file string) bool {
	return slices.ContainsFunc(paths, func(p string) bool {
		p = path.Clean(p)
		return p == "." || p == file || strings.HasPrefix(file, p+"/")
	})
}

// areaOf returns the name of the part of the code that a file is in.
func areaOf(file string) string {
	folder := path.Base(path.Dir(file))
	if folder == "." || strings.HasPrefix(folder, ".") || plainFolders.Prefix(folder) == len(folder) {
		name, _, _ := strings.Cut(strings.TrimLeft(path.Base(file), "."), ".")
		return name
	}
	return folder
}
