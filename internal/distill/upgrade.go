package distill

import (
	"strings"

	"memvault/internal/distill/cue"
	"memvault/internal/textutil"
)

var version = textutil.LazyRegexp(`\bv\d|\d\.\d|[a-z] \d+\.?$|latest`)

// isUpgrade reports whether an order asks for another version of a dependency.
func isUpgrade(order string) bool {
	return upgradeVerbs.Prefix(order) > 0 || strings.HasPrefix(order, "update ") && version().MatchString(order)
}

// upgradeTitle returns the agent's report of the new version as a title. The
// user's order often names only the version, or only the dependency.
func upgradeTitle(changes []string) title {
	for _, change := range changes {
		order, _ := asOrder(firstSentence(change))
		text, _ := shorten(cutAt(place().ReplaceAllString(order, ""), cue.List{" and "}, 0))
		if plain := strings.ToLower(plainText(text)); isUpgrade(plain) && version().MatchString(plain) && len(termsOf(plain)) > 1 {
			return title{Text: plainText(text), Score: fromFix, Worth: fromFix}
		}
	}
	return title{}
}
