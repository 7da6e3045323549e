package embed

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"memvault/internal/fsutil"
)

// A hub is Hugging Face, or a mirror of it.
//
// The libraries for this cost more than they save. hashicorp/go-getter would replace
// only half of download, and adds 11 modules and 0.4 ms to every start.
// gomlx/go-huggingface needs Go 1.27, and its last release for 1.26 cannot resume
// a download and needs symlinks, which Windows denies to most users.
type hub struct {
	endpoint, token string
	cache           string // where Hugging Face's own tools keep models
	offline         bool
	timeout         time.Duration // how long the server may stay silent
}

var errNotOnHub = errors.New("the hub has no such file; check the name and the revision")

// hubFromEnvironment reads the variables that huggingface_hub reads.
func hubFromEnvironment() hub {
	user, _ := os.UserHomeDir()
	path := func(name string) string { return fsutil.ExpandHome(os.Getenv(name)) }
	isSet := func(name string) bool {
		return slices.Contains([]string{"1", "on", "yes", "true"}, strings.ToLower(os.Getenv(name)))
	}
	home := cmp.Or(path("HF_HOME"), filepath.Join(cmp.Or(path("XDG_CACHE_HOME"), filepath.Join(user, ".cache")), "huggingface"))
	seconds, _ := strconv.Atoi(os.Getenv("HF_HUB_DOWNLOAD_TIMEOUT"))
	h := hub{
		endpoint: strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/"),
		cache:    cmp.Or(path("HF_HUB_CACHE"), filepath.Join(home, "hub")),
		offline:  isSet("HF_HUB_OFFLINE"),
		timeout:  time.Duration(cmp.Or(max(seconds, 0), 30)) * time.Second,
	}
	if !isSet("HF_HUB_DISABLE_IMPLICIT_TOKEN") {
		saved, _ := os.ReadFile(cmp.Or(path("HF_TOKEN_PATH"), filepath.Join(home, "token")))
		h.token = strings.TrimSpace(cmp.Or(os.Getenv("HF_TOKEN"), string(saved)))
	}
	return h
}

func (h hub) cached(repo string, more ...string) string {
	return filepath.Join(h.cache, "models--"+strings.ReplaceAll(repo, "/", "--"), filepath.Join(more...))
}

func (h hub) request(ctx context.Context, client *http.Client, method, repo, revision, file string, from int64) (*http.Response, error) {
	if h.offline {
		return nil, errors.New("HF_HUB_OFFLINE is set and the model is not in the Hugging Face cache; unset it, or give a folder")
	}
	request, err := http.NewRequestWithContext(ctx, method, h.endpoint+"/"+repo+"/resolve/"+url.PathEscape(revision)+"/"+file, http.NoBody)
	if err != nil {
		return nil, err
	}
	if h.token != "" {
		request.Header.Set("Authorization", "Bearer "+h.token)
	}
	if from > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", from))
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, fmt.Errorf("%w; check the network or HF_ENDPOINT, or give a folder", err)
	}
	if response.StatusCode < http.StatusBadRequest || response.StatusCode == http.StatusRequestedRangeNotSatisfiable {
		return response, nil
	}
	_ = response.Body.Close()
	switch response.StatusCode {
	case http.StatusNotFound:
		return nil, errNotOnHub
	case http.StatusUnauthorized, http.StatusForbidden:
		return nil, fmt.Errorf("the hub answered %s; check the name, and HF_TOKEN, which a private model needs and which may have expired",
			response.Status)
	}
	return nil, fmt.Errorf("the hub answered %s; try again later", response.Status)
}

// resolve pins OWNER/NAME[@REVISION] to a commit and its weights' checksum.
func (h hub) resolve(ctx context.Context, name string) (release, error) {
	repo, revision, _ := strings.Cut(name, "@")
	r := release{repo: repo, commit: cmp.Or(revision, "main"), sums: map[string]string{}}
	if h.offline {
		commit, _ := os.ReadFile(h.cached(repo, "refs", r.commit))
		r.commit = cmp.Or(strings.TrimSpace(string(commit)), r.commit)
		return r, nil
	}
	// The headers come from the hub itself, not from the storage it sends us to.
	client := &http.Client{Timeout: h.timeout, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if next.Response.Header.Get("X-Repo-Commit") != "" || len(via) > 5 {
			return http.ErrUseLastResponse
		}
		return nil
	}}
	response, err := h.request(ctx, client, http.MethodHead, repo, r.commit, weightsFile, 0)
	if err != nil {
		return r, fmt.Errorf("cannot get %s of %s: %w", weightsFile, name, err)
	}
	r.commit = cmp.Or(response.Header.Get("X-Repo-Commit"), r.commit)
	tag := strings.Trim(cmp.Or(response.Header.Get("X-Linked-Etag"), response.Header.Get("Etag")), `W/"`)
	if len(tag) == hex.EncodedLen(sha256.Size) {
		r.sums[weightsFile] = tag
	}
	return r, response.Body.Close()
}

// fetch returns a folder with the files of r: Hugging Face's cache if they are
// all there, or else one below downloads.
func (h hub) fetch(ctx context.Context, r release, downloads string, progress Progress) (string, error) {
	files := []string{configFile, poolingFile, tokenizerFile, weightsFile}
	optional := func(file string) bool { return file == poolingFile && r.sums[file] == "" }
	snapshot := h.cached(r.repo, "snapshots", r.commit)
	if !slices.ContainsFunc(files, func(file string) bool {
		return (!optional(file) || !h.offline) && checkSum(filepath.Join(snapshot, file), r.sums[file]) != nil
	}) {
		return snapshot, nil
	}
	dir := filepath.Join(downloads, url.QueryEscape(r.repo+"@"+r.commit))
	for _, file := range files {
		err := h.download(ctx, r, file, filepath.Join(dir, file), progress)
		if err != nil && (!optional(file) || !errors.Is(err, errNotOnHub)) {
			return "", fmt.Errorf("cannot get %s of %s: %w", file, r.repo, err)
		}
	}
	return dir, nil
}

// download gets one file, going on from where an earlier try stopped.
func (h hub) download(ctx context.Context, r release, file, path string, progress Progress) error {
	var from int64
	if info, err := os.Stat(path); err == nil {
		from = info.Size()
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(h.timeout, func() { cancel(errors.New("the server fell silent")) })
	defer silence.Stop()
	response, err := h.request(ctx, http.DefaultClient, http.MethodGet, r.repo, r.commit, file, from)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()

	if response.StatusCode != http.StatusRequestedRangeNotSatisfiable { // which says that we have it all
		flags := os.O_WRONLY | os.O_CREATE | os.O_TRUNC
		if response.StatusCode == http.StatusPartialContent {
			flags = os.O_WRONLY | os.O_APPEND
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		out, err := os.OpenFile(path, flags, 0o600)
		if err != nil {
			return err
		}
		_, err = io.Copy(io.MultiWriter(out, progress(file, response.ContentLength), watchdog{silence, h.timeout}), response.Body)
		if err = errors.Join(err, out.Close()); err != nil {
			return fmt.Errorf("the download was interrupted (%w); run the command again to resume it", err)
		}
	}
	if err := checkSum(path, r.sums[file]); err != nil {
		return errors.Join(fmt.Errorf("%w; run the command again", err), os.Remove(path))
	}
	return nil
}

// A watchdog puts off its timer whenever bytes arrive.
type watchdog struct {
	timer *time.Timer
	delay time.Duration
}

func (w watchdog) Write(p []byte) (int, error) {
	w.timer.Reset(w.delay)
	return len(p), nil
}

// checkSum fails unless the file exists and has the given SHA-256, if any.
func checkSum(path, want string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	sum := sha256.New()
	if _, err := io.Copy(sum, file); err != nil {
		return err
	}
	if got := hex.EncodeToString(sum.Sum(nil)); want != "" && got != want {
		return fmt.Errorf("its checksum is %.12s, not %.12s", got, want)
	}
	return nil
}
