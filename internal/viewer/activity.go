package viewer

import (
	"net/http"
	"slices"
	"sort"
	"time"

	"memvault/index"
	"memvault/vault"
)

const (
	chartHeight  = 200 // pixels
	mostColumns  = 64
	leastColumns = 14
	ticksShown   = 5
	rankingSize  = 8
	otherTypes   = "other"
)

// A unit is the stretch of time that one column of the chart stands for.
type unit struct {
	name, layout, tickLayout string
	months, days             int
	start                    func(time.Time) time.Time
}

func units() []unit {
	// The zero time was a Monday at midnight, so truncating finds both.
	truncate := func(days time.Duration) func(time.Time) time.Time {
		return func(t time.Time) time.Time { return t.Truncate(days * 24 * time.Hour) }
	}
	return []unit{
		{"day", "2 January 2006", "2 Jan", 0, 1, truncate(1)},
		{"week", "Week of 2 January 2006", "2 Jan", 0, 7, truncate(7)},
		{"month", "January 2006", "Jan 2006", 1, 0, startOfMonth},
		{"year", "2006", "2006", 12, 0, func(t time.Time) time.Time { return startOfMonth(t).AddDate(0, 1-int(t.Month()), 0) }},
	}
}

// A chart is stacked columns. Widths are percentages, so that its text keeps
// its size on any screen; heights are pixels.
type chart struct {
	Unit          string
	First         time.Time
	Total, Height int
	// Future and Ancient count the notes that lie beyond the last column and before the first.
	Future, Ancient int
	Types           []string
	Columns         []column
	Levels          []level
	Rankings        []ranking
}

type column struct {
	Name, Tick, Address string
	X, Width            float32
	Count               int
	Blocks              []block
	start               time.Time
}

type block struct {
	Type      string
	Y, Height float32
	count     int
}

type level struct {
	Count int
	Y     float32
}

type ranking struct {
	Title, Filter string
	// Total is how many values there are.
	Total int
	Top   []tally
}

func activityPage(b *browser, _ *http.Request) (page, error) {
	c := &chart{Height: chartHeight}
	dates := map[string][]time.Time{otherTypes: b.Dates(index.Filter{ExceptTypes: vault.Types()})}
	for _, name := range vault.Types() {
		dates[name] = b.Dates(index.Filter{Types: []string{name}})
	}
	var last time.Time
	latest := vault.LatestDate(b.env.Now())
	for _, name := range append(vault.Types(), otherTypes) {
		all := len(dates[name])
		dates[name] = slices.DeleteFunc(dates[name], latest.Before)
		c.Future += all - len(dates[name])
		if len(dates[name]) > 0 {
			c.Types = append(c.Types, name)
		}
		for _, date := range dates[name] {
			c.Total++
			if c.Total == 1 || date.Before(c.First) {
				c.First = date
			}
			if date.After(last) {
				last = date
			}
		}
	}
	if c.Total == 0 {
		c.First, last = b.env.Now().UTC(), b.env.Now().UTC()
	}
	c.addColumns(last)
	for _, name := range c.Types {
		c.stack(name, dates[name])
	}
	c.scale()
	rank := func(title, filter string, field index.Field) ranking {
		return ranking{title, filter, len(b.view.Notes().Values(field, "")), b.Commonest(field, rankingSize)}
	}
	c.Rankings = []ranking{
		rank("Files", "file", index.FieldFile), rank("Tags", "tag", index.FieldTag),
		rank("Authors", "author", index.FieldAuthor), rank("Agents", "agent", index.FieldAgent),
	}
	return page{Title: "Activity", template: "activity", Content: c}, nil
}

// addColumns divides the time up to last by the finest unit that fits.
func (c *chart) addColumns(last time.Time) {
	var u unit
	for _, u = range units() {
		c.Unit, c.Columns = u.name, nil
		start := u.start(last)
		for len(c.Columns) < mostColumns {
			address := periodAddress(start, start.AddDate(0, u.months, u.days-1))
			c.Columns = append(c.Columns, column{Name: start.Format(u.layout), Address: address, start: start})
			if !start.After(c.First) && len(c.Columns) >= leastColumns {
				break
			}
			start = start.AddDate(0, -u.months, -u.days)
		}
		if slices.Reverse(c.Columns); !c.Columns[0].start.After(c.First) {
			break
		}
	}
	const axis = 6 // percent, for the labels of the levels
	pitch, every := float32(100-axis)/float32(len(c.Columns)), (len(c.Columns)+ticksShown-1)/ticksShown
	for i := range c.Columns {
		column := &c.Columns[i]
		column.X, column.Width = axis+float32(i)*pitch, pitch*0.8
		if i%every == 0 && column.X < 88 {
			column.Tick = column.start.Format(u.tickLayout)
		}
	}
}

// stack puts the notes of one type on top of the columns.
func (c *chart) stack(name string, dates []time.Time) {
	counts := make([]int, len(c.Columns))
	for _, date := range dates {
		after := sort.Search(len(c.Columns), func(i int) bool { return c.Columns[i].start.After(date) })
		if after == 0 {
			c.Ancient++
		} else {
			counts[after-1]++
		}
	}
	for i, count := range counts {
		if column := &c.Columns[i]; count > 0 {
			column.Count, column.Blocks = column.Count+count, append(column.Blocks, block{Type: name, count: count})
		}
	}
}

// scale fits the tallest column under a round number.
func (c *chart) scale() {
	tallest := slices.MaxFunc(c.Columns, func(a, b column) int { return a.Count - b.Count }).Count
	step := 1
	for i := 0; 4*step < tallest; i++ {
		step = step * []int{4, 5, 4}[i%3] / 2 // 2, 5, 10, 20, 50
	}
	top := max((tallest+step-1)/step, 1) * step
	pixels := chartHeight / float32(top)
	for count := 0; count <= top; count += step {
		c.Levels = append(c.Levels, level{count, chartHeight - float32(count)*pixels})
	}
	for _, column := range c.Columns {
		y := float32(chartHeight)
		for i := range column.Blocks {
			b := &column.Blocks[i]
			b.Height = float32(b.count) * pixels
			y -= b.Height
			b.Y = y
		}
	}
}
