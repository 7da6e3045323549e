package vault

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"memvault/internal/textutil"
)

// A stage is what a status means, in the order of a record's life.
type stage int

const (
	// A note whose status is unknown stands, and shows the status.
	unknown stage = iota
	proposed
	accepted
	rejected
	withdrawn
	superseded
)

// statusWords are the values of the status field in the templates of decision
// records and in their translations, each between spaces.
var statusWords = [...]string{
	proposed: " proposed proposal draft pending wip proposé proposée brouillon vorgeschlagen entwurf propuesto propuesta borrador" +
		" proposto proposta rascunho voorgesteld предложено черновик 提议 草案 草稿 提案中 제안됨 ",
	accepted: " accepted approved adopted active decided implemented stable current final accepté acceptée akzeptiert angenommen" +
		" aceptado aceptada aceito aceita accettato geaccepteerd принято 已接受 已采纳 承認済み 承認 採用 승인됨 ",
	rejected: " rejected declined withdrawn cancelled canceled abandoned rejeté rejetée refusé annulé annulée abandonné abgelehnt" +
		" verworfen rechazado rechazada cancelado rejeitado rejeitada rifiutato afgewezen отклонено 已拒绝 却下 거부됨 ",
	withdrawn: " deprecated obsolete obsoleted outdated archived retired revoked reverted discarded dropped done obsolète déprécié" +
		" dépréciée archivé veraltet obsoleto obsoleta deprecado archivado descontinuado deprecato verouderd устарело" +
		" 已废弃 已弃用 废弃 廃止 非推奨 폐기됨 ",
	superseded: " superseded superceded replaced remplacé remplacée ersetzt abgelöst überholt reemplazado reemplazada sustituido" +
		" substituído substituída sostituito vervangen заменено 已取代 已替代 置換済み 대체됨 ",
}

const (
	// agentWords stand between "superseded" and the successor.
	agentWords = " by with par durch von por da door "
	// connectives may follow a status. Any other word makes it the start of a sentence: "Rejected requests are logged".
	connectives = agentWords + "on in as at since because after for due see per via and le am seit en em il op "
)

// partialQualifier matches what limits a status, or a supersession, to a part of the record.
var partialQualifier = textutil.LazyRegexp(`(?i)\b(part(ly|ial\w*|iellement|ie)|in part|parts? \d` +
	`|teilweise|parcial\w*|except|sections?)\b|(^|[ (])only( (for|in|by|the|as)\b|\)|$)|§|部分|一部`)

// Retired reports whether the note's status takes it out of automatic recall.
func (n *Note) Retired() bool { return stageOf(n.Status) >= rejected }

// Rejected reports whether the note was turned down or called off.
func (n *Note) Rejected() bool { return stageOf(n.Status) == rejected }

// Proposed reports whether the note still waits to be accepted.
func (n *Note) Proposed() bool { return stageOf(n.Status) == proposed }

// Adopted reports whether the note is known to be, or to have been, in force. Only then does it supersede others.
func (n *Note) Adopted() bool {
	if n.Status == "" {
		return true
	}
	// What qualifies a status, as in "Accepted, amended by ADR-4", does not undo it.
	word, _ := firstWord(n.Status)
	s := stageOfWord(word)
	wasInForce := s == accepted || s > rejected || labelOf(word) == predecessorsLabel || isPartlySuperseded(n.Status)
	return wasInForce && !isMenu(n.Status)
}

// HasKnownStatus reports whether the status is one that memvault gives a meaning to.
func (n *Note) HasKnownStatus() bool { return n.Status == "" || stageOf(n.Status) != unknown }

// StatusMark returns the status if a reader must be shown it, which is whenever
// it says more than that the note is in force.
func (n *Note) StatusMark() string {
	if stageOf(n.Status) == accepted {
		return ""
	}
	return n.Status
}

func stageOf(status string) stage {
	s, _, rest := readStatus(status)
	// "Accepted, superseded by ADR-4" and "Accepted, amended by ADR-4" say more than "accepted".
	if s == accepted && rest != "" && (namesRecord().MatchString(rest) || hasRetiringWord(rest)) {
		return unknown
	}
	return s
}

func hasRetiringWord(text string) bool {
	return slices.ContainsFunc(strings.Fields(text), func(word string) bool {
		s, _, _ := readStatus(word)
		return s >= rejected
	})
}

// readStatus returns the stage of the word that text starts with, that word, and the rest.
func readStatus(text string) (s stage, word, rest string) {
	word, rest = firstWord(text)
	if word == "" {
		return unknown, "", rest
	}
	s = stageOfWord(word)
	if s != unknown && isMenu(text) {
		return unknown, word, rest
	}
	if s < rejected || rest == "" {
		return s, word, rest
	}
	if startsSentence(rest) || isPartial(rest) || strings.HasPrefix(rest, "?") {
		return unknown, word, rest
	}
	if agent, successor := firstWord(rest); hasWord(agentWords, agent) && isPlaceholderSuccessor(successor) {
		return unknown, word, rest
	}
	return s, word, rest
}

func stageOfWord(word string) stage {
	return stage(max(0, slices.IndexFunc(statusWords[:], func(words string) bool { return hasWord(words, word) })))
}

// firstWord returns the first word of text in lower case, past any emoji or markup, and the rest.
func firstWord(text string) (word, rest string) {
	text = strings.TrimLeftFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	rest = strings.TrimLeftFunc(text, unicode.IsLetter)
	return strings.ToLower(text[:len(text)-len(rest)]), rest
}

func hasWord(words, word string) bool {
	return word != "" && strings.Contains(words, " "+word+" ")
}

// startsSentence reports whether rest goes on with a word that makes the one before it no status.
func startsSentence(rest string) bool {
	next, _ := utf8.DecodeRuneInString(strings.TrimPrefix(rest, " "))
	word, _ := firstWord(rest)
	return rest[0] == ' ' && unicode.IsLetter(next) && !hasWord(connectives, word) && len(references(rest)) == 0
}

func isPartial(text string) bool {
	sentence, _, _ := strings.Cut(withoutLinks(text), ". ")
	return partialQualifier().MatchString(strings.TrimSuffix(sentence, "."))
}
