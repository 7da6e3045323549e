package main

import (
	"github.com/spf13/cobra"

	"memvault/index"
	"memvault/internal/memory"
)

// filterFlags are the flags that select notes.
type filterFlags struct {
	index.Filter
	since, until string
}

func (f *filterFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringSliceVar(&f.Types, "type", nil, "only notes of this `TYPE`, or of any of several")
	flags.StringSliceVar(&f.Tags, "tag", nil, "only notes with this `TAG`, or with all of several")
	flags.StringArrayVar(&f.Files, "file", nil, "only notes on this file or folder `PATH`")
	flags.StringVar(&f.since, "since", "", "only notes from this `DATE` on")
	flags.StringVar(&f.until, "until", "", "only notes up to and including this `DATE`")
}

func (f *filterFlags) filter(v *memory.View) (index.Filter, error) {
	filter := f.Filter
	filter.Files = v.FilesOrNames(f.Files)
	var err error
	if filter.Since, filter.Until, err = memory.Period(f.since, f.until); err != nil {
		return filter, usageError{err}
	}
	return filter, nil
}
