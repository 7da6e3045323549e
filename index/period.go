package index

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

const day = 24 * time.Hour

// A period is a span of time that a query names. It does not include its end.
type period struct{ start, end time.Time }

// nearness is 1 within the period and fades outside it, more slowly after it,
// since things are written down later than they happen.
func (p *period) nearness(t time.Time) float64 {
	if t.Before(p.start) {
		return math.Exp(float64(t.Sub(p.start)) / float64(day))
	}
	if t.Before(p.end) {
		return 1
	}
	return 0.9 * math.Exp(float64(p.end.Sub(t))/float64(7*day))
}

// timePhrases has a group for each part of a date. The order of its branches
// puts the more exact first.
var timePhrases = sync.OnceValue(func() *regexp.Regexp {
	const (
		month = `(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|` +
			`sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)`
		date  = `(?P<day>\d\d?)(?:st|nd|rd|th)?`
		year  = `(?P<year>(?:19|20)\d\d)`
		unit  = `(?P<unit>day|week|month|year)s?`
		count = `(?P<count>\d{1,3}|an?|one|two|three|four|five|six|few)`
	)
	return regexp.MustCompile(`\b(?:` + strings.Join([]string{
		year + `-(?P<month>\d\d)(?:-(?P<day>\d\d))?`,
		`(?:(?:in|during|last|on) )?` + date + ` (?:of )?` + month + `(?:,? ` + year + `)?`,
		`(?:(?:in|during|last|on) )?` + month + ` ` + date + `(?:,? ` + year + `)?`,
		`(?:(?:in|during|last|on) )?` + month + `,? ` + year,
		`(?:in|during|last) ` + month,
		`(?:in|during) ` + year,
		`(?P<span>last|past) (?:` + count + ` )?` + unit,
		`this ` + unit,
		count + ` ` + unit + ` ago`,
		`(?:last|on) (?P<weekday>(?:sun|mon|tues|wednes|thurs|fri|satur)day)`,
	}, "|") + `)\b`)
})

// timeWords returns the words that stand for a phrase of timePhrases.
func timeWords() []string {
	return []string{
		"today", "this day", "this morning", "this day", "yesterday", "1 day ago", "last night", "1 day ago",
		"recently", "past 2 weeks", "lately", "past 2 weeks",
		"今天", " this day ", "今日", " this day ", "昨天", " 1 day ago ", "昨日", " 1 day ago ", "最近", " past 2 weeks ",
		"本周", " this week ", "今週", " this week ", "上周", " last week ", "先週", " last week ",
		"上个月", " last month ", "先月", " last month ",
	}
}

// findPeriod returns the first time that text names, if any, and the rest of it.
func findPeriod(text string, now time.Time) (*period, string) {
	plain := strings.ToLower(text)
	for pair := range slices.Chunk(timeWords(), 2) {
		plain = strings.ReplaceAll(plain, pair[0], pair[1])
	}
	// Most queries name no time, and need not pay for compiling the pattern.
	if !slices.ContainsFunc(strings.Fields("0 1 2 3 4 5 6 7 8 9 day week month year jan feb mar apr may jun jul aug sep oct nov dec"),
		func(cue string) bool { return strings.Contains(plain, cue) }) {
		return nil, text
	}
	match := timePhrases().FindStringSubmatch(plain)
	if match == nil {
		return nil, text
	}
	parts := map[string]string{}
	for i, name := range timePhrases().SubexpNames() {
		parts[name] += match[i]
	}
	today := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, now.Location())
	rest := strings.Replace(plain, match[0], " ", 1)
	switch {
	case parts["unit"] != "":
		return countedBack(parts, today), rest
	case parts["weekday"] != "":
		start := today.AddDate(0, 0, -1)
		for !strings.EqualFold(start.Weekday().String(), parts["weekday"]) {
			start = start.AddDate(0, 0, -1)
		}
		return &period{start, start.AddDate(0, 0, 1)}, rest
	}
	return onCalendar(parts, now), rest
}

// countedBack reads "this week", "last week", "3 weeks ago" and "past 3 weeks".
func countedBack(parts map[string]string, today time.Time) *period {
	count, err := strconv.Atoi(parts["count"])
	if err != nil {
		numbers := map[string]int{"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "few": 3, "four": 4, "five": 5, "six": 6}
		count = numbers[parts["count"]]
	}
	start, years, months, days := today, 0, 0, 1
	switch parts["unit"] {
	case "week":
		start, days = today.AddDate(0, 0, -(int(today.Weekday())+6)%7), 7
	case "month":
		start, months, days = today.AddDate(0, 0, 1-today.Day()), 1, 0
	case "year":
		start, years, days = today.AddDate(0, 0, 1-today.YearDay()), 1, 0
	}
	back := func(t time.Time, n int) time.Time { return t.AddDate(-n*years, -n*months, -n*days) }
	switch {
	case parts["span"] == "last" && count == 0:
		count = 1
	case parts["span"] != "":
		return &period{back(today, max(count, 1)), today.AddDate(0, 0, 1)}
	}
	return &period{back(start, count), back(start, count-1)}
}

// onCalendar reads a year, a month or a day, in UTC as notes are dated. Without
// a year it is the latest that has begun.
func onCalendar(parts map[string]string, now time.Time) *period {
	year, _ := strconv.Atoi(parts["year"])
	date, _ := strconv.Atoi(parts["day"])
	month, err := strconv.Atoi(parts["month"])
	if err != nil && parts["month"] != "" {
		month = 1 + strings.Index("jan feb mar apr may jun jul aug sep oct nov dec", parts["month"][:3])/4
	}
	if month > 12 || date > 31 {
		return nil
	}
	start := time.Date(year, time.Month(max(month, 1)), max(date, 1), 0, 0, 0, 0, time.UTC)
	if year == 0 {
		start = start.AddDate(now.Year(), 0, 0)
		if start.After(now) {
			start = start.AddDate(-1, 0, 0)
		}
	}
	switch {
	case date > 0:
		return &period{start, start.AddDate(0, 0, 1)}
	case month > 0:
		return &period{start, start.AddDate(0, 1, 0)}
	}
	return &period{start, start.AddDate(1, 0, 0)}
}
