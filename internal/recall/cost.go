package recall

import (
	"fmt"
	"os"
	"strings"

	"memvault/internal/activity"
	"memvault/internal/fsutil"
	"memvault/internal/state"
	"memvault/internal/textutil"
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
func (c Costs) Add(injection Injection) error {
	return fsutil.Append(string(c), fmt.Appendln(nil, injection.Moment, len(injection.IDs), textutil.Tokens(injection.Text)))
}

// Totals adds up the injections of each moment.
func (c Costs) Totals() map[activity.Moment]Cost {
	totals := map[activity.Moment]Cost{}
	data, _ := os.ReadFile(string(c))
	for line := range strings.Lines(string(data)) {
		var (
			moment        activity.Moment
			notes, tokens int
		)
		if _, err := fmt.Sscan(line, &moment, &notes, &tokens); err == nil {
			sum := totals[moment]
			totals[moment] = Cost{sum.Injections + 1, sum.Notes + notes, sum.Tokens + tokens}
		}
	}
	return totals
}
