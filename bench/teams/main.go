// Command teams measures memory across projects, against a real git server on
// loopback, with a home folder of its own.
//
//	go run ./bench/teams [-projects 50] [-notes 2000] [-clients 32] [-load 1m] MEMVAULT
//
// It fails if a pushed note is not found, a source file is downloaded, or a
// request to the HTTP server is answered wrongly.
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"log"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"memvault/bench/corpus"
	"memvault/bench/internal/must"
)

// A team is a git server, and one user's machine.
type team struct {
	memvault, dir, url string
	projects           int
	queries            []string
}

func main() {
	log.SetFlags(0)
	projects := flag.Int("projects", 50, "number of projects")
	notes := flag.Int("notes", 2000, "notes in each")
	clients := flag.Int("clients", 32, "clients of the HTTP server")
	load := flag.Duration("load", time.Minute, "how long they search")
	keep := flag.Bool("keep", false, "keep the working folder")
	if flag.Parse(); flag.NArg() != 1 {
		log.Fatal("usage: teams [FLAGS] MEMVAULT")
	}
	t := &team{memvault: must.Get(filepath.Abs(flag.Arg(0))), dir: must.Get(os.MkdirTemp("", "memvault-teams")), projects: *projects}
	if *keep {
		log.Print("working in ", t.dir)
	} else {
		defer func() { _ = os.RemoveAll(t.dir) }()
	}
	server := httptest.NewServer(&cgi.Handler{
		Path: must.Get(exec.LookPath("git")), Args: []string{"http-backend"},
		Env: []string{"GIT_PROJECT_ROOT=" + filepath.Join(t.dir, "server"), "GIT_HTTP_EXPORT_ALL=1"},
	})
	defer server.Close()
	t.url = server.URL

	t.makeProjects(*notes)
	t.measureSync()
	t.checkClones()
	t.checkNoSource()
	t.measureSearch()
	t.measureLoad(*clients, *load)
}

func name(project int) string { return fmt.Sprint("project", project) }

// makeProjects fills the server, and one vault with as many notes as all of it.
func (t *team) makeProjects(notes int) {
	prose := must.Get(corpus.ReadProse())
	for _, dir := range []string{"home", "nowhere"} {
		must.Do(os.MkdirAll(filepath.Join(t.dir, dir), 0o700))
	}
	for i := range t.projects {
		work := filepath.Join(t.dir, "work", name(i))
		c := must.Get(corpus.Write(work, prose, notes, uint64(i+1)))
		bare := filepath.Join(t.dir, "server", name(i)+".git")
		t.run(".", "git", "clone", "-q", "--bare", "-c", "uploadpack.allowFilter=true", "-c", "http.receivepack=true", work, bare)
		t.queries = append(t.queries, corpus.Phrase(c.Notes[0].Title, 2+i%6))
		must.Do(os.RemoveAll(work))
	}
	must.Get(corpus.Write(filepath.Join(t.dir, "one"), prose, notes*t.projects, 0))
}

func (t *team) measureSync() {
	start := time.Now()
	for i := range t.projects {
		t.run("nowhere", t.memvault, "project", "add", t.url+"/"+name(i)+".git")
	}
	fmt.Printf("project add, each:        %v\n", (time.Since(start) / time.Duration(t.projects)).Round(time.Millisecond))
	start = time.Now()
	t.run("nowhere", t.memvault, "project", "sync")
	fmt.Printf("project sync, no change:  %v\n", time.Since(start).Round(time.Millisecond))
	fmt.Printf("mirrors on disk:          %s MB\n", strings.Fields(t.run("home", "du", "-sm", "."))[0])
}

// checkClones has each of three clones push a note, which the others and a
// folder with no vault then find.
func (t *team) checkClones() {
	clones := []string{"clone0", "clone1", "clone2"}
	for i, clone := range clones {
		t.run(".", "git", "clone", "-q", t.url+"/"+name(i/2%t.projects), clone)
	}
	for i, clone := range clones {
		word := fmt.Sprint("quokka", i, "x")
		t.push(clone, word)
		t.run("nowhere", t.memvault, "project", "sync")
		for _, elsewhere := range append(clones, "nowhere") {
			if out := t.run(elsewhere, t.memvault, "search", "--all-projects", "--keyword", word); strings.Count(out, word) != 1 {
				log.Panicf("from %s, the note pushed in %s gives %q", elsewhere, clone, out)
			}
		}
	}
	fmt.Println("pushed notes:             each found once from every clone")
}

func (t *team) push(clone, title string) {
	t.run(clone, "git", "pull", "-q", "--rebase")
	t.run(clone, t.memvault, "note", "add", title)
	t.run(clone, "git", "add", "-A")
	t.run(clone, "git", "-c", "user.name=dev", "-c", "user.email=dev@example.com", "commit", "-q", "-m", "Add a note")
	t.run(clone, "git", "push", "-q")
}

// checkNoSource looks for each source file's hash among a mirror's objects.
func (t *team) checkNoSource() {
	mirrors := must.Get(filepath.Glob(filepath.Join(t.dir, "home", "cache", "memvault", "mirrors", "*", "git")))
	if len(mirrors) != t.projects {
		log.Panicf("%d mirrors", len(mirrors))
	}
	sources := 0
	for _, mirror := range mirrors {
		held := t.run(".", "git", "--git-dir", mirror, "cat-file", "--batch-all-objects", "--batch-check")
		for line := range strings.Lines(t.run(".", "git", "--git-dir", mirror, "ls-tree", "-r", "mirror", "internal")) {
			if sources++; strings.Contains(held, strings.Fields(line)[2]) {
				log.Panicf("%s downloaded %s", mirror, line)
			}
		}
	}
	fmt.Printf("source files downloaded:  0 of %d\n", sources)
}

func (t *team) measureSearch() {
	t.run("one", t.memvault, "reindex")
	var across, single []time.Duration
	timed := func(dir string, args ...string) time.Duration {
		start := time.Now()
		t.run(dir, t.memvault, append([]string{"search", "--keyword"}, args...)...)
		return time.Since(start)
	}
	for _, query := range t.queries {
		across = append(across, timed("clone0", "--all-projects", "--", query))
		single = append(single, timed("one", "--", query))
	}
	a, s := percentile(across, 50), percentile(single, 50)
	fmt.Printf("search --all-projects:    %v, against %v for one vault as large: %.2f×\n", a, s, float64(a)/float64(s))
}

func percentile(times []time.Duration, percent int) time.Duration {
	slices.Sort(times)
	return times[len(times)*percent/100].Round(100 * time.Microsecond)
}

func (t *team) command(dir, program string, args ...string) *exec.Cmd {
	cmd, home := exec.Command(program, args...), filepath.Join(t.dir, "home")
	cmd.Dir = filepath.Join(t.dir, dir)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "XDG_CACHE_HOME=" + filepath.Join(home, "cache"), "MEMVAULT_TOKEN=" + token}
	return cmd
}

func (t *team) run(dir, program string, args ...string) string {
	out, err := t.command(dir, program, args...).Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		log.Panicf("%s %q: %v: %s", program, args, err, bytes.TrimSpace(failed.Stderr))
	}
	return string(must.Get(out, err))
}
