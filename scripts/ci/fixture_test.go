package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"go.yaml.in/yaml/v3"
)

const token = "the-token"

// programs holds what build.sh has built.
var programs string

func TestMain(m *testing.M) {
	folder, err := os.MkdirTemp("", "riverhead-ci")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(folder)
	programs = filepath.Join(folder, "riverhead")
	if output, err := exec.CommandContext(context.Background(), "sh", "build.sh", programs).CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, output))
	}
	m.Run()
}

// A project is a repository with a request from the branch change to main, which has moved on since.
type project struct {
	*testing.T
	origin              string
	start, target, head string
	merge               string
}

func newProject(t *testing.T, change ...string) *project {
	p := &project{T: t, origin: t.TempDir()}
	p.git(p.origin, "init", "-q", "-b", "main")
	p.git(p.origin, "config", "uploadpack.allowAnySHA1InWant", "true")
	p.start = p.commit("tables.sql", "create table ods.orders (id int, amount int);", "sales.sql", "create table dw.sales as select amount from ods.orders;")
	p.target = p.commit("later.sql", "create table dw.later as select id from ods.orders;")
	p.git(p.origin, "checkout", "-q", "-b", "change", p.start)
	p.commit("notes.md", "A first commit.")
	p.head = p.commit(change...)
	p.git(p.origin, "checkout", "-q", "-b", "merge", "main")
	p.git(p.origin, "merge", "-q", "--no-edit", "change")
	p.merge = p.git(p.origin, "rev-parse", "HEAD")
	return p
}

var (
	breaking = []string{"tables.sql", "create table ods.orders (id int);"}
	safe     = []string{"tables.sql", "create table ods.orders (id int, amount int, tip int);"}
)

// environment has nothing of the job that the tests themselves may run in.
func environment(pairs ...string) []string {
	return append(pairs, "PATH="+os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+os.DevNull)
}

func (p *project) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *project) git(dir string, args ...string) string {
	p.Helper()
	output, status := p.run(dir, nil, "git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.org"}, args...)...)
	if status != 0 {
		p.Fatalf("git %s: %s", args, output)
	}
	return strings.TrimSpace(output)
}

func (p *project) run(dir string, variables []string, program string, args ...string) (output string, status int) {
	cmd := exec.CommandContext(p.Context(), program, args...)
	cmd.Dir, cmd.Env = dir, environment(variables...)
	text, _ := cmd.CombinedOutput()
	return string(text), cmd.ProcessState.ExitCode()
}

func (p *project) write(dir string, namesAndTexts ...string) {
	for pair := range slices.Chunk(namesAndTexts, 2) {
		p.must(os.WriteFile(filepath.Join(dir, pair[0]), []byte(pair[1]), 0o644))
	}
}

func (p *project) read(path ...string) string {
	text, err := os.ReadFile(filepath.Join(path...))
	p.must(err)
	return string(text)
}

func (p *project) commit(namesAndTexts ...string) string {
	p.write(p.origin, namesAndTexts...)
	p.git(p.origin, "add", ".")
	p.git(p.origin, "commit", "-q", "-m", "Change")
	return p.git(p.origin, "rev-parse", "HEAD")
}

// checkOut clones one commit of a branch, as a runner does.
func (p *project) checkOut(branch string) string {
	dir := p.TempDir()
	p.git(dir, "clone", "-q", "--depth=1", "--branch", branch, "file://"+p.origin, ".")
	return dir
}

func (p *project) load(path string, into any) { p.must(yaml.Unmarshal([]byte(p.read(path)), into)) }

func (p *project) wantIn(what, text string, parts ...string) {
	p.Helper()
	for _, part := range parts {
		if absent, negated := strings.CutPrefix(part, "!"); strings.Contains(text, absent) == negated {
			p.Errorf("%s does not fit %q:\n%.1000s", what, part, text)
		}
	}
}

// An api stands in for the comments of request 7 at GitHub and at GitLab.
type api struct {
	url      string
	mutex    sync.Mutex
	comments []comment
	readOnly bool
}

func newAPI(t *testing.T, gitHub bool) *api {
	a, self, mux := &api{}, account{ID: 5, Type: "Bot"}, http.NewServeMux()
	list, update, limit := "/projects/3/merge_requests/7/notes", "PUT /projects/3/merge_requests/7/notes/{id}", gitLabNote
	if gitHub {
		list, update, limit = "/repos/acme/etl/issues/7/comments", "PATCH /repos/acme/etl/issues/comments/{id}", gitHubComment
	}
	// Somebody else's comments fill the first page, and carry the mark.
	for id := range int64(120) {
		a.comments = append(a.comments, comment{ID: id, Body: "<!-- riverhead diff  -->\nNot the job's.", User: account{ID: 9, Type: "User"}})
	}
	mux.HandleFunc("GET /user", func(w http.ResponseWriter, _ *http.Request) {
		if gitHub {
			w.WriteHeader(http.StatusForbidden)
		}
		_ = json.NewEncoder(w).Encode(self)
	})
	mux.HandleFunc("GET "+list, func(w http.ResponseWriter, r *http.Request) {
		page, _ := strconv.Atoi(r.FormValue("page"))
		size, _ := strconv.Atoi(r.FormValue("per_page"))
		_ = json.NewEncoder(w).Encode(a.comments[min((page-1)*size, len(a.comments)):min(page*size, len(a.comments))])
	})
	write := func(w http.ResponseWriter, r *http.Request) {
		c := comment{ID: int64(len(a.comments)), Author: self}
		if gitHub {
			c.User, c.Author = self, account{}
		}
		if json.NewDecoder(r.Body).Decode(&c) != nil || len(c.Body) > limit {
			w.WriteHeader(http.StatusUnprocessableEntity)
		} else if id, err := strconv.Atoi(r.PathValue("id")); err == nil {
			a.comments[id].Body = c.Body
		} else {
			a.comments = append(a.comments, c)
		}
	}
	mux.HandleFunc("POST "+list, write)
	mux.HandleFunc(update, write)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		a.mutex.Lock()
		defer a.mutex.Unlock()
		if r.Header.Get("Authorization") != "Bearer "+token || a.readOnly && r.Method != http.MethodGet {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		mux.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	a.url = server.URL
	return a
}

// posted gives the comments that are not the other person's, or were changed.
func (a *api) posted() (bodies []string) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	for _, c := range a.comments {
		if !strings.Contains(c.Body, "Not the job's") {
			bodies = append(bodies, c.Body)
		}
	}
	return bodies
}

func (p *project) wantComment(a *api, parts ...string) {
	p.Helper()
	posted := a.posted()
	if len(posted) != 1 || len(a.comments) != 121 {
		p.Fatalf("want one comment, got %q", posted)
	}
	p.wantIn("the comment", posted[0], parts...)
}

func (p *project) wantStatus(got, want int, log string) {
	p.Helper()
	if got != want {
		p.Fatalf("exit status %d, want %d:\n%.2000s", got, want, log)
	}
}
