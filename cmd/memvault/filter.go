package main

import (
	"strings"

	"github.com/spf13/cobra"

	"memvault/index"
	"memvault/internal/memory"
)

// filterFlags are the flags that select notes.
type filterFlags struct {
	memory.Criteria
}

func (f *filterFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringSliceVar(&f.Types, "type", nil, "only notes of this `TYPE`, or of any of several")
	flags.StringSliceVar(&f.Tags, "tag", nil, "only notes with this `TAG`, or with all of several")
	flags.StringArrayVar(&f.Files, "file", nil, "only notes on this file or folder `PATH`")
	flags.StringVar(&f.Since, "since", "", "only notes from this `DATE` on")
	flags.StringVar(&f.Until, "until", "", "only notes up to and including this `DATE`")
}

func (f *filterFlags) filter(v *memory.View) (index.Filter, error) {
	filter, err := v.Filter(f.Criteria)
	if err != nil {
		return filter, usageError{err}
	}
	return filter, nil
}

func (f *filterFlags) given() bool {
	return len(f.Types)+len(f.Tags)+len(f.Files) > 0 || f.Since != "" || f.Until != ""
}

// refuseEmptyFilters keeps a script's unset variable from selecting every note.
func refuseEmptyFilters(cmd *cobra.Command, _ []string) error {
	for _, name := range []string{"type", "tag", "file", "since", "until"} {
		if flag := cmd.Flags().Lookup(name); flag.Changed && strings.Trim(flag.Value.String(), `[]", `) == "" {
			return usagef("--%s is empty", name)
		}
	}
	return nil
}
