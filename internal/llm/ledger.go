package llm

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"memvault/internal/config"
	"memvault/internal/fsutil"
	"memvault/internal/state"
)

// ErrLimit says that a call was not made, to keep within a limit.
var ErrLimit = errors.New("the model was not called")

// After this many failures in a row, unattended calls stop for a while.
const (
	failuresBeforePause = 3
	pause               = 10 * time.Minute
)

// Usage is what this user's calls have cost, in all repositories together.
type Usage struct {
	// Day is the local date that Tokens, Calls and Cost count.
	Day         string `json:"day"`
	Tokens      int    `json:"tokens"`
	Calls       int    `json:"calls"`
	TotalTokens int    `json:"total_tokens"`
	TotalCalls  int    `json:"total_calls"`
	// Cost and TotalCost are the tokens as the function Cost weighs them.
	Cost      int `json:"cost"`
	TotalCost int `json:"total_cost"`
	// Failures counts the calls that have failed since one last succeeded.
	Failures    int       `json:"failures,omitempty"`
	LastError   string    `json:"last_error,omitempty"`
	LastErrorAt time.Time `json:"last_error_at,omitzero"`
}

// ReadUsage returns the spend so far.
func ReadUsage() Usage {
	ledger, _ := userLedger()
	return ledger.read().Usage
}

// A ledger is the file that holds a record.
type ledger string

type record struct {
	Usage
	// Recent holds the times of the last hour's unattended calls.
	Recent []time.Time `json:"recent,omitempty"`
}

func userLedger() (ledger, error) {
	file, err := state.UsageFile()
	if err != nil {
		return "", fmt.Errorf("nowhere to count the model's tokens: %w", err)
	}
	return ledger(file), nil
}

func (l ledger) read() record {
	var r record
	if data, err := fsutil.ReadFile(string(l)); err == nil && json.Unmarshal(data, &r) != nil {
		r = record{}
	}
	if today := time.Now().Format(time.DateOnly); r.Day != today {
		r.Day, r.Tokens, r.Calls, r.Cost = today, 0, 0, 0
	}
	r.Recent = slices.DeleteFunc(r.Recent, func(t time.Time) bool { return time.Since(t) > time.Hour })
	return r
}

func (l ledger) update(change func(*record) error) error {
	unlock, err := fsutil.Lock(string(l)+".lock", 10*time.Second)
	if err != nil {
		return err
	}
	defer unlock()
	r := l.read()
	if err := change(&r); err != nil {
		return err
	}
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return fsutil.WriteFile(string(l), data, 0o600)
}

// reserve counts a call before it is made, so that neither a kill nor another
// process can take the spend past a limit.
func (l ledger) reserve(limits config.Extract, tokens int, attended bool) error {
	return l.update(func(r *record) error {
		switch {
		case r.Tokens+tokens > limits.DailyTokens:
			return fmt.Errorf("%w: %d of today's %d tokens are spent and it needs %d; raise extract.daily_tokens or wait",
				ErrLimit, r.Tokens, limits.DailyTokens, tokens)
		case attended:
		case len(r.Recent) >= limits.HourlyCalls:
			return fmt.Errorf("%w: extract.hourly_calls allows %d calls an hour", ErrLimit, limits.HourlyCalls)
		case r.Failures >= failuresBeforePause && time.Since(r.LastErrorAt) < pause:
			return fmt.Errorf("%w: its last %d calls failed", ErrLimit, r.Failures)
		default:
			r.Recent = append(r.Recent, time.Now())
		}
		r.Calls++
		r.TotalCalls++
		r.Tokens += tokens
		r.TotalTokens += tokens
		return nil
	})
}

// settle replaces the reservation with what was used, and notes the outcome.
func (l ledger) settle(reserved int, used tokenCounts, failure error) error {
	return l.update(func(r *record) error {
		r.Tokens = max(0, r.Tokens+used.total()-reserved)
		r.TotalTokens += used.total() - reserved
		r.Cost += used.cost()
		r.TotalCost += used.cost()
		if failure == nil {
			r.Failures, r.LastError, r.LastErrorAt = 0, "", time.Time{}
			return nil
		}
		r.Failures++
		r.LastError, r.LastErrorAt = failure.Error(), time.Now()
		return nil
	})
}
