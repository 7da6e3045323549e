package redact

import (
	"path"
	"strings"
)

// version matches a version or a range of them, alone or at the end of Maven's artifact:version.
const version = `^(?:[a-z][\w.-]*:)?(?:` +
	`[~^<>=! ]*v?\d{1,4}\.(?:\d{1,4}|[x*])\.(?:\d{1,6}|[x*])(?:$|[-+.,( |]|(?:a|b|rc)\d+$)` +
	`|[~^<>=!]+ ?\d{1,4}(?:\.\d{1,4})?(?:$|[-, |])` +
	`|\d{1,4}\.\d{1,4}(?:\.x|-(?i:alpha|beta|rc|snapshot)[\d.]*|(?:a|b|rc|\.post|\.dev)\d+)$)`

// referenceSchemes start the place of a package, or the name of a resource.
const referenceSchemes = " npm jsr workspace catalog file link portal patch github gitlab bitbucket urn arn "

// isReference reports whether the value names a version, a package, a file or a
// link's target. Packages and pages are often called auth, token or password.
func (v value) isReference() bool {
	scheme, _, hasScheme := strings.Cut(v.text, ":")
	isLinkDefinition := strings.HasSuffix(v.before, "[") && strings.HasPrefix(v.between, "]:") && oneOf("#/")(v.text[0])
	switch {
	case hasScheme && listed(referenceSchemes, scheme), isLinkDefinition, containsAny(v.text, "](", "]["):
		return true
	case isScope(v.before) && all(v.text, isLower):
		return true // a tag such as next
	}
	return isFileName(v.text) || isVersion(v.text) || isGitRevision(v.text)
}

// isScope reports whether before ends with the "@scope/" of an npm package's name.
func isScope(before string) bool {
	scope, ends := strings.CutSuffix(before, "/")
	start := skipBack(scope, len(scope), func(c byte) bool { return isWord(c) || c == '-' })
	return ends && strings.HasSuffix(scope[:start], `"@`)
}

// isGitRevision reports whether text is npm's owner/repo#commit or Composer's dev-branch#commit.
func isGitRevision(text string) bool {
	const shortestHash = 7
	source, commit, _ := strings.Cut(text, "#")
	return len(commit) >= shortestHash && all(commit, isHex) && (strings.Contains(source, "/") || strings.HasPrefix(source, "dev-"))
}

func isVersion(text string) bool {
	return strings.ContainsAny(text, ".^~>") && some(text, isDigit) && compiled(version).MatchString(text)
}

// isFileName reports whether text is a relative path that ends in an extension.
func isFileName(text string) bool {
	extension := strings.TrimPrefix(path.Ext(text), ".")
	inPath := func(c byte) bool { return isWord(c) || oneOf("./-")(c) }
	return strings.Contains(text, "/") && all(text, inPath) && !looksRandom(text) &&
		extension != "" && len(extension) <= 4 && all(extension, isLower)
}
