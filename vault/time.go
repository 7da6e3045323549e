package vault

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/araddon/dateparse"

	"memvault/internal/textutil"
)

// yearLast matches the start of 02/01/2027, 2.1.27 and 02-01-2027.
var yearLast = textutil.LazyRegexp(`^(\d{1,2})[./-](\d{1,2})[./-](\d{4}|\d{2})\b`)

var errAmbiguous = errors.New("ambiguous")

// ParseTime reads a date or an instant as people spell it, and returns it in
// UTC. Without an offset it is taken as UTC, so that it is the same day on every
// machine. It refuses 01/02/2027, which is two different days.
func ParseTime(text string) (time.Time, error) {
	s := strings.TrimSpace(text)
	// The last two, which dateparse lacks, are git's and those of Chinese and Japanese.
	for _, layout := range []string{time.RFC3339, time.DateOnly, "2006-01-02T15:04Z07:00", "Mon Jan 2 15:04:05 2006 -0700", "2006年1月2日"} {
		if t, err := time.Parse(layout, strings.ToUpper(s)); err == nil {
			return t.UTC(), nil
		}
	}
	s = yearLast().ReplaceAllString(strings.Trim(s, "[]"), "$1/$2/$3")
	monthFirst, monthErr := dateparse.ParseIn(s, time.UTC, dateparse.PreferMonthFirst(true))
	dayFirst, dayErr := dateparse.ParseIn(s, time.UTC, dateparse.PreferMonthFirst(false))
	switch {
	case monthErr == nil && dayErr == nil && !monthFirst.Equal(dayFirst):
		return time.Time{}, fmt.Errorf("the date %q is %w: write %s or %s",
			text, errAmbiguous, dayFirst.Format(time.DateOnly), monthFirst.Format(time.DateOnly))
	case monthErr == nil && plausible(monthFirst):
		return monthFirst.UTC(), nil
	case dayErr == nil && plausible(dayFirst):
		return dayFirst.UTC(), nil
	}
	return time.Time{}, fmt.Errorf("%q is not a date: write it like 2027-01-31", text)
}

// plausible rules out what dateparse makes of "1.2" and other near misses.
func plausible(t time.Time) bool {
	return t.Year() >= 1000 && t.Year() <= 9999
}

// LatestDate returns the latest date that a note can have now, in any time zone and by a clock that is a little off.
func LatestDate(now time.Time) time.Time {
	const slack = 48 * time.Hour
	return now.Add(slack)
}

// DateFault says that the note is dated in the future, or returns "".
func (n *Note) DateFault(now time.Time) string {
	if !n.Created.After(LatestDate(now)) {
		return ""
	}
	return "its date, " + n.Created.Format(time.DateOnly) + ", is in the future, so it sorts as the newest note; correct `created`"
}

// dateInName finds a date such as 2027-01-02 in a file's name.
func dateInName(base string) time.Time {
	for i := 0; i+len(time.DateOnly) <= len(base); i++ {
		if base[i] != '1' && base[i] != '2' {
			continue
		}
		for _, layout := range []string{time.DateOnly, "2006_01_02", "2006.01.02"} {
			if t, err := time.Parse(layout, base[i:i+len(layout)]); err == nil {
				return t
			}
		}
	}
	return time.Time{}
}
