package templates

// FromSession returns the line that ends a captured note, around the link to
// its session's summary.
func FromSession(language, link string) string {
	switch Language(language) {
	case "zh":
		return "来自会话：" + link
	case "ja":
		return "セッション：" + link
	}
	return "From " + link + "."
}
