package recall

import (
	"fmt"

	"memvault/internal/memory"
	"memvault/internal/textutil"
	"memvault/templates"
	"memvault/vault"
)

// A mark is what a reader must know of a note beside its words.
type mark struct {
	text string
	// kind and meaning are set for one that needs explaining.
	kind, meaning string
}

func (m mark) explanation() string {
	return "[" + m.text + "]: " + m.meaning
}

// Marks returns the reasons to doubt a note, or to heed it.
func Marks(n *memory.Result, labels templates.Labels) []string {
	var texts []string
	for _, m := range marksOf(n, labels) {
		texts = append(texts, m.text)
	}
	return texts
}

func marksOf(n *memory.Result, labels templates.Labels) []mark {
	var marks []mark
	if n.Foreign {
		marks = append(marks, mark{"@" + n.Project, "project", labels.AboutProject})
	}
	if n.Encrypted {
		marks = append(marks, mark{text: "🔒"})
	}
	if status := n.StatusMark(); status != "" {
		marks = append(marks, mark{text: textutil.Clip(status, 40)})
	}
	if count := len(n.SupersededBy); count > 0 {
		marks = append(marks, mark{text: labels.SupersededBy + " " + textutil.Clip(n.SupersededBy[count-1], maxIDBytes)})
	}
	if n.TimesLearnt > 0 {
		marks = append(marks, mark{text: fmt.Sprintf(labels.Relearnt, n.TimesLearnt)})
	}
	switch {
	case n.Unlanded:
		branch := textutil.Clip(textutil.OneLine(n.TriedOn), maxIDBytes)
		return append(marks, mark{fmt.Sprintf(labels.Unlanded, branch), "unlanded", labels.AboutUnlanded})
	case n.Code == vault.CodeChanged:
		marks = append(marks, mark{labels.CodeChanged, "changed", labels.AboutCodeChanged})
	case n.Code == vault.CodeGone:
		marks = append(marks, mark{labels.CodeGone, "gone", labels.AboutCodeGone})
	}
	if n.Trust != "" && n.Trust != vault.TrustMerged && !n.Unshared {
		marks = append(marks, mark{labels.Unmerged, "unmerged", labels.AboutUnmerged})
	}
	return marks
}
