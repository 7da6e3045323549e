package recall

import (
	"fmt"
	"os"
	"strings"

	"memvault/internal/fsutil"
	"memvault/internal/state"
	"memvault/internal/textutil"
)

// A Moment is when notes are recalled.
type Moment string

// The moments.
const (
	Start   Moment = "start"
	Prompt  Moment = "prompt"
	File    Moment = "file"
	Failure Moment = "error"
)

// A Cost is what recall has put into sessions. Tokens is an estimate.
type Cost struct {
	Injections int `json:"injections"`
	Notes      int `json:"notes"`
	Tokens     int `json:"tokens"`
}

// Costs is the path of a file with a line for each injection.
type Costs string

// CostsIn returns the record that a state folder keeps.
func CostsIn(d state.Dir) Costs { return Costs(d.RecallCostsFile()) }

// Add records an injection.
func (c Costs) Add(moment Moment, injection Injection) error {
	return fsutil.Append(string(c), fmt.Appendln(nil, moment, len(injection.IDs), textutil.Tokens(injection.Text)))
}

// Totals adds up the injections of each moment.
func (c Costs) Totals() map[Moment]Cost {
	totals := map[Moment]Cost{}
	data, _ := os.ReadFile(string(c))
	for line := range strings.Lines(string(data)) {
		var (
			moment        Moment
			notes, tokens int
		)
		if _, err := fmt.Sscan(line, &moment, &notes, &tokens); err == nil {
			sum := totals[moment]
			totals[moment] = Cost{sum.Injections + 1, sum.Notes + notes, sum.Tokens + tokens}
		}
	}
	return totals
}
