package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"memvault/internal/curate"
	"memvault/internal/diag"
	"memvault/internal/drafts"
	"memvault/internal/memory"
	"memvault/vault"
)

// A site is a running viewer, and a vault that changes at random beneath it.
type site struct {
	*shop
	*rand.Rand
	address *url.URL
	written int
	files   []string
}

func TestPagesGiveTheCommandsAnswers(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			s := &site{shop: newShop(t), Rand: rand.New(rand.NewPCG(seed, 0)), files: []string{"api/a.go", "api/b.go", "web/a.go"}}
			for _, file := range s.files {
				s.write(file, "package "+file)
			}
			s.serve()
			for range 3 {
				s.change()
				s.compareSearches()
				s.compareAttention()
				s.compareDecisions()
			}
		})
	}
}

func (s *site) serve() {
	server := s.command("memvault", "view", "--addr", "127.0.0.1:0")
	output, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() {
		_ = server.Process.Kill()
		_ = server.Wait()
	})
	line, _ := bufio.NewReader(output).ReadString('\n')
	s.address, _ = url.Parse(strings.TrimSpace(line))
}

func (s *site) write(path, text string) {
	file := filepath.Join(s.dir, path)
	_ = os.MkdirAll(filepath.Dir(file), 0o755)
	if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
		s.t.Fatal(err)
	}
}

func (s *site) pick(choices ...string) string { return choices[s.IntN(len(choices))] }

func (s *site) word() string {
	return s.pick("parcel", "invoice", "refund", "label", "stock", "coupon", "address", "courier")
}

// change commits some notes, renames or deletes some code, and leaves other notes uncommitted.
func (s *site) change() {
	s.addNotes(10)
	s.run("git", "add", "-A")
	s.run("git", "-c", "user.name=dev", "-c", "user.email=dev@example.com", "commit", "-qm", "Work")
	at := s.IntN(len(s.files))
	renamed := fmt.Sprintf("moved/%d.go", s.written)
	_ = os.Mkdir(filepath.Join(s.dir, "moved"), 0o755)
	s.run("git", "mv", s.files[at], renamed)
	s.files[at] = renamed
	if s.IntN(2) == 0 {
		s.run("git", "checkout", "-qb", fmt.Sprint("work", s.written))
	}
	_ = os.Remove(filepath.Join(s.dir, fmt.Sprintf(".memory/note%dx.md", s.IntN(s.written))))
	s.addNotes(3)
}

func (s *site) addNotes(count int) {
	for range count {
		id := fmt.Sprintf("note%dx", s.written)
		s.written++
		properties, _ := json.Marshal(map[string]any{
			"id": id, "title": s.word() + " " + s.word() + " " + s.word(),
			"type":       s.pick(vault.Decision, vault.Decision, vault.Bugfix, vault.Discovery, vault.Summary),
			"created":    time.Date(2026, 1, 1+s.IntN(50), 0, 0, 0, 0, time.UTC),
			"status":     s.pick("", "", "", "", "proposed", "rejected", "deprecated"),
			"tags":       []string{s.pick("a", "b"), s.pick("b", "c/d")},
			"files":      []string{s.pick(append(s.files, "never.go")...)},
			"supersedes": s.pick("", "", fmt.Sprintf("note%dx", s.IntN(s.written+2))),
		})
		s.write(".memory/"+s.pick("", "", "inbox/")+id+".md", "---\n"+string(properties)+"\n---\n"+s.word())
	}
}

// page returns every page of a list.
func (s *site) page(path string, query url.Values) string {
	query.Set("token", s.address.Query().Get("token"))
	var pages string
	for number := 1; ; number++ {
		query.Set("page", strconv.Itoa(number))
		response, err := http.Get("http://" + s.address.Host + path + "?" + query.Encode())
		if err != nil {
			s.t.Fatal(err)
		}
		page, _ := io.ReadAll(response.Body)
		_ = response.Body.Close()
		if response.StatusCode != http.StatusOK {
			s.t.Fatalf("%s: %s", path, response.Status)
		}
		pages += string(page)
		if !strings.Contains(string(page), `rel="next"`) {
			return pages
		}
	}
}

func matches(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func listedOn(page string) []string { return matches(`data-id="([^"]*)"`, page) }

func (s *site) ask(answer any, args ...string) {
	output, _ := s.command(append([]string{"memvault", "--json"}, args...)...).Output() // check fails if it finds errors
	if err := json.Unmarshal(output, answer); err != nil {
		s.t.Fatalf("%q: %v", args, err)
	}
}

func idsWhere(notes []*memory.Result, wanted func(*memory.Result) bool) (ids []string) {
	for _, n := range notes {
		if wanted == nil || wanted(n) {
			ids = append(ids, n.ID)
		}
	}
	return ids
}

func (s *site) same(what any, page, command []string) {
	s.t.Helper()
	if !slices.Equal(page, command) {
		s.t.Errorf("%v: the page has %q, and the command %q", what, page, command)
	}
}

func (s *site) compareSearches() {
	for range 4 {
		query, flags := url.Values{}, []string{}
		for range s.IntN(3) {
			filter := [][2]string{
				{"type", s.pick(vault.Decision, vault.Bugfix)}, {"tag", s.pick("a", "b", "c")},
				{"file", s.pick(s.files[0], "api", "a.go", filepath.Join(s.dir, s.files[1]))},
			}[s.IntN(3)]
			query.Add(filter[0], filter[1])
			flags = append(flags, "--"+filter[0], filter[1])
		}
		var inbox, hits []*memory.Result
		s.ask(&inbox, append([]string{"keep", "--dry-run"}, flags...)...)
		notes := s.page("/inbox", query)
		query.Set("routine", "1")
		s.same(flags, listedOn(notes+s.page("/inbox", query)), idsWhere(inbox, nil))

		query.Set("q", s.pick("", s.word()))
		s.ask(&hits, append([]string{"search", "--limit", "999", query.Get("q")}, flags...)...)
		page := s.page("/search", query)
		s.same(query, listedOn(page), idsWhere(hits, nil))
		if len(hits) > 0 {
			s.same(query, matches(`"total">(\d+)`, page)[:1], []string{strconv.Itoa(len(hits))})
		}
		trust, code := s.pick("merged", "branch", "draft", "inbox"), s.pick("current", "gone")
		query["trust"], query["code"] = []string{trust}, []string{code}
		marked := idsWhere(hits, func(n *memory.Result) bool { return n.Trust == trust && n.Code == code })
		s.same(query, listedOn(s.page("/search", query)), marked)
	}
}

func (s *site) compareAttention() {
	pile := func(kind string) string { return s.page("/attention", url.Values{"kind": {kind}}) }
	const place = `class="place[^>]*><code>([^:]*?)(?::\d+)?</code>`
	places := func(kinds ...string) (paths []string) {
		for _, kind := range kinds {
			paths = append(paths, matches(place, strings.ReplaceAll(pile(kind), "<wbr>", ""))...)
		}
		return paths
	}
	var problems []diag.Diagnostic
	s.ask(&problems, "check")
	var paths []string
	for _, problem := range problems {
		paths = append(paths, problem.Path)
	}
	s.same("check", places("errors", "warnings"), paths)

	var status drafts.Status
	s.ask(&status, "status")
	s.same("drafts", listedOn(pile("drafts")), idsWhere(status.Drafts, nil))
	s.same("deleted", places("deleted"), status.Deleted)

	var overlaps []curate.Overlap
	s.ask(&overlaps, "reflect")
	var overlapping []string
	for _, overlap := range overlaps {
		overlapping = append(overlapping, idsWhere(overlap.Notes, nil)...)
	}
	shown, errs := listedOn(pile("contradictions")+pile("duplicates")), listedOn(pile("errors"))
	// A fork is shown once, as an error.
	overlapping = slices.DeleteFunc(overlapping, func(id string) bool { return slices.Contains(errs, id) && !slices.Contains(shown, id) })
	s.same("reflect", slices.Sorted(slices.Values(shown)), slices.Sorted(slices.Values(overlapping)))
}

func (s *site) compareDecisions() {
	page := s.page("/decisions", url.Values{})
	var decisions []*memory.Result
	s.ask(&decisions, "search", "--limit", "999", "--type", vault.Decision)
	_, here, _ := strings.Cut(page, `<section id="month`) // after those that only the default branch has
	s.same("decisions", listedOn(here), idsWhere(decisions, nil))

	greyed := matches(`class="entry retired" data-type="decision" data-id="([^"]*)"`, page)
	told := matches(`(?m)^\W*(note\d+x)`, s.run("memvault", "context"))
	for _, n := range decisions {
		undisputed := len(n.SupersededBy) == 0 && !n.Retired()
		grey, mustStand := slices.Contains(greyed, n.ID), undisputed || slices.Contains(told, n.ID)
		if grey && mustStand || !grey && n.Retired() {
			s.t.Errorf("%s has the wrong standing; the page greys %q, and a session is told %q", n.ID, greyed, told)
		}
	}
}
