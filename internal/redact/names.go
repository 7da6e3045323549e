package redact

import "strings"

// A class says how sure a name makes it that its value is a secret.
type class int

const (
	harmless class = iota
	// A hint, such as key or tokenHash, needs a value that looks random.
	hint
	// A credential, such as token, needs a value that is no plain word.
	credential
	// A password can be any word.
	password
)

const (
	passwordWords = " password passwd passphrase passcode pass pwd pw psk "
	// keyKinds are the words that make the key or token after them a secret.
	keyKinds = " api app access secret private signing sign encryption master license licence auth account" +
		" client consumer service subscription shared admin deploy bearer refresh session bot oauth jwt hmac "
	// stages may follow a name without changing what it holds.
	stages = " prod production dev development staging stage test live local old new value base raw plain "
)

// classify returns the class of the name of a variable, flag, field or header.
func classify(name string) class {
	words := splitName(name)
	for len(words) > 1 && listed(stages, words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	if len(words) == 0 {
		return harmless
	}
	last, before := words[len(words)-1], ""
	if len(words) > 1 {
		before = words[len(words)-2]
	}
	shouted := !some(name, isLower) && before != ""
	switch {
	case last == "pass" && !shouted && !listed(" db database smtp mail user admin root redis mysql pg ftp proxy ", before):
		return hint // a compiler's pass, or a test that passed
	case last == "pwd" && name == "PWD":
		return harmless
	case listed(passwordWords, last), strings.HasSuffix(last, "password"), strings.HasSuffix(last, "passwd"):
		return password
	case strings.HasSuffix(last, "storepass"), strings.HasSuffix(last, "keypass"):
		return password
	case last == "secret", last == "apikey", before == "api" && last == "key", before == "secret" && last == "key":
		return password
	case strings.HasSuffix(lowerASCII(name), "publickeytoken"):
		return harmless // part of the name of a .NET assembly
	case strings.HasSuffix(last, "token"), strings.HasSuffix(last, "secret"),
		listed(" auth authorization bearer credential credentials creds cookie ", last),
		strings.HasSuffix(last, "key") && listed(keyKinds, strings.TrimSuffix(last, "key")),
		last == "key" && listed(keyKinds, before):
		return credential
	}
	for _, word := range words {
		if listed(" public pub id ids sha hash digest checksum fingerprint cache commit ", word) {
			return harmless
		}
	}
	if last == "key" && shouted {
		return credential
	}
	for _, word := range words {
		if listed(" key keys token tokens secret secrets password sig signature sessionid ", word) {
			return hint
		}
	}
	return harmless
}

// splitName returns the words of a name in lower case, without its digits.
func splitName(name string) []string {
	var words []string
	for start, end := range runs(name, isLetter) {
		for i := start + 1; i <= end; i++ {
			if i == end || isUpper(name[i]) && (isLower(name[i-1]) || i+1 < end && isLower(name[i+1])) {
				words = append(words, lowerASCII(name[start:i]))
				start = i
			}
		}
	}
	return words
}

// plainWords follow a name such as password in prose and in declarations.
const plainWords = " string str text bytes byte bool boolean int integer number any object unknown varchar char secretstr" +
	" true false null nil none undefined yes no on off empty blank unset missing invalid incorrect wrong expired" +
	" required optional hidden masked redacted set not the a an and or if is to for from with in of its their your" +
	" new old await this self var let const def func function return include omit inherit always never auto" +
	" password passwd pass pwd pw secret token key value name input todo latest" +
	" incomplete correct plaintext cleartext nonempty insecure argon2 argon2id pbkdf2 sha256 sha512 base64 base32 aes256 oauth2 "

// isPlaceholder reports whether value only stands for a secret.
func isPlaceholder(value string) bool {
	lower := lowerASCII(value)
	switch {
	case len(value) < 3, strings.HasPrefix(value, Mask[:len(Mask)-1]), all(lower, oneOf("*x.-_#?•…")):
		return true
	case value[0] == '$':
		name := strings.TrimRight(value[1:], `\`)
		return oneOf("({")(value[1]) || strings.HasPrefix(lower, "$env:") || strings.Contains(value, "->") ||
			all(name, isWord) && (!some(name, isLower) || !some(name, isDigit))
	case value[0] == '%':
		return len(value) <= 4 || value[1] == '(' || value[len(value)-1] == '%'
	case value[0] == '<':
		return value[len(value)-1] == '>' || all(value[1:], func(c byte) bool { return isLetter(c) || oneOf("_-")(c) })
	case value[0] == '{':
		return value[1] == '{' || value[len(value)-1] == '}'
	}
	return containsAny(lower, "${", "{{", "#{", "@{", "xxxx", "****", "...", "…", "your_", "your-", "your ", "placeholder", "_here", "-here")
}
