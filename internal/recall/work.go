package recall

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"memvault/index"
	"memvault/internal/activity"
	"memvault/internal/textutil"
	"memvault/vault"
)

// The constants of recall at work. bench/README.md says how they were chosen.
const (
	notesAtWork = 3
	// A file that no more notes than this cite brings them all.
	fewCiting = 5
	// Only a note that ranks this near the subject is told, however large the vault.
	nearestRanks = 25
	// subjectGain puts the subject's evidence on the scale of a prompt's.
	subjectGain = 2.4
)

// atWork returns the notes for a tool call: the one that has its error, or else
// those that name its files or its command, and those nearest the session's subject.
func (r *recaller) atWork(c cue) Injection {
	near := r.follow(c)
	if same, found := r.withSameError(c.errors); found {
		return r.tell(r.labels.AtError, []choice{same})
	}
	chosen := r.namingPrograms(c.programs)
	chosen = r.addCiting(chosen, near)
	chosen = r.addNearest(chosen, near)

	heading := ""
	if !slices.ContainsFunc(chosen, func(c choice) bool { return c.why.Rule != activity.Cites }) {
		heading = fmt.Sprintf(r.labels.AtFile, textutil.Clip(textutil.OneLine(strings.Join(c.files, ", ")), maxTitleBytes))
	}
	return r.tell(heading, chosen)
}

func (n nearness) score(d index.Doc, discount float64) float64 {
	return index.Score(discount * subjectGain * n.scale * n.evidence.Of(d))
}

// addCiting adds the nearest of the notes that cite the cue's files, whatever their scores.
func (r *recaller) addCiting(chosen []choice, near nearness) []choice {
	cited := slices.Clone(near.cited)
	slices.SortStableFunc(cited, func(a, b citing) int { return cmp.Compare(near.evidence.Of(b.Doc), near.evidence.Of(a.Doc)) })
	taken, most := 0, notesAtWork
	if len(cited) <= fewCiting {
		most = fewCiting
	}
	for _, d := range cited[:min(len(cited), mostLookedAt)] {
		if taken == most && !r.explain {
			break
		}
		c, ok := r.choose(d.Doc, activity.Why{Rule: activity.Cites, File: activity.FileKey(d.path)})
		switch {
		case !ok || isAmong(chosen, c):
		case c.note.Type == vault.Summary && c.note.InInbox():
			r.leaveOut(d.ID(), "a session's summary is not recalled for each file that it touched")
		case r.isUnhelpful(c.doc):
		case taken == most:
			r.leaveOut(d.ID(), "other notes on the file are nearer the subject")
		default:
			taken++
			// One that was told earlier takes its place all the same, or a session would be told them all.
			chosen = append(chosen, c)
		}
	}
	return slices.DeleteFunc(chosen, func(c choice) bool { return r.injected.has(c.note.ID) })
}

func (r *recaller) addNearest(chosen []choice, near nearness) []choice {
	for _, hit := range near.nearest[:min(len(near.nearest), nearestRanks)] {
		score := near.score(hit.Doc, r.discount(hit.Doc))
		if len(chosen) >= notesAtWork || r.injected.has(hit.ID()) || score < r.settings.MinScore {
			continue
		}
		why := activity.Why{Rule: activity.Subject, Score: score}
		if i := slices.IndexFunc(near.cited, func(c citing) bool { return c.Doc == hit.Doc }); i >= 0 {
			why = activity.Why{Rule: activity.Cites, File: activity.FileKey(near.cited[i].path)}
		}
		if c, ok := r.choose(hit.Doc, why); ok && !isAmong(chosen, c) && !r.injected.has(c.note.ID) {
			chosen = append(chosen, c)
		}
	}
	return chosen
}

// namingPrograms returns the notes whose title or `when` has a command, such as "git rebase".
func (r *recaller) namingPrograms(programs []string) []choice {
	const candidates, most = 5, 2
	// A program's name alone is too often an ordinary word.
	programs = slices.DeleteFunc(slices.Clone(programs), func(name string) bool { return !strings.Contains(name, " ") })
	if len(programs) == 0 {
		return nil
	}
	var chosen []choice
	for _, hit := range first(r.home().Search(strings.Join(programs, "\n"), pushable()), candidates) {
		n := hit.Note()
		if n == nil || len(chosen) == most || r.injected.has(n.ID) || !names(n, programs) {
			continue
		}
		if c, ok := r.choose(hit.Doc, activity.Why{Rule: activity.Names}); ok && !r.isUnhelpful(c.doc) {
			chosen = append(chosen, c)
		}
	}
	return chosen
}

func names(n *vault.Note, programs []string) bool {
	words := strings.Fields(strings.ToLower(n.Title + " | " + strings.Join(n.When, " | ")))
	for i, word := range words {
		words[i] = strings.Trim(word, "`'\".,;:()")
	}
	text := " " + strings.Join(words, " ") + " "
	return slices.ContainsFunc(programs, func(name string) bool { return strings.Contains(text, " "+name+" ") })
}
