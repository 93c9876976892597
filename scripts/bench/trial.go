package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"mime/multipart"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/scripts/bench/warehouse"
)

// A trial measures one warehouse on one empty store.
type trial struct {
	program
	*subject
	record recorder
}

func (t trial) measureAll(ctx context.Context) error {
	for _, step := range []func(context.Context) error{t.ingests, t.commands, t.api} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (t trial) ingest(ctx context.Context, row, path string) error {
	start := time.Now()
	_, peak, err := t.run(ctx, "ingest", path)
	t.record(row, "%s, %s", duration(time.Since(start)), megabytes(peak))
	return err
}

func (t trial) ingests(ctx context.Context) error {
	if err := t.ingest(ctx, rowFirstIngest, t.folder); err != nil {
		return err
	}
	if err := t.ingestOften(ctx, "The same folder again, unchanged", t.folder, func() error { return nil }); err != nil {
		return err
	}
	// Each change adds a step under a new name, and takes out the one before.
	job, changes := t.Len()/2, 0
	file := filepath.Join(t.folder, t.File(job))
	change := func() error {
		changes++
		return os.WriteFile(file, fmt.Appendf(nil, "%sINSERT INTO bench.added_%d SELECT id FROM %s;\n", t.SQL(job), changes, t.Name(job)), 0o600)
	}
	if err := change(); err != nil {
		return err
	}
	err := t.ingestOften(ctx, "One changed file, by its path", file, func() error {
		_, _, unseen := t.run(ctx, "upstream", fmt.Sprint("bench.added_", changes), "--depth", "1")
		return errors.Join(unseen, change())
	})
	// The later count of the store's tables shows that the last change, back to the original, was seen.
	if err := errors.Join(err, os.WriteFile(file, []byte(t.SQL(job)), 0o600)); err != nil {
		return err
	}
	return t.ingest(ctx, "One changed file, by the whole folder", t.folder)
}

func (t trial) ingestOften(ctx context.Context, row, path string, afterEach func() error) error {
	timing, err := measure(func() error {
		_, _, err := t.run(ctx, "ingest", path)
		return err
	}, afterEach)
	t.record(row, "%v", timing)
	return err
}

func (t trial) commands(ctx context.Context) error {
	return t.ask("Command line: ", func(q question) (answer []byte, err error) {
		answer, _, err = t.run(ctx, q.args...)
		return answer, err
	})
}

// ask times every question. Of those that share a title, it records the slowest.
func (t trial) ask(via string, put func(question) ([]byte, error)) error {
	slowest := map[string]time.Duration{}
	for _, q := range t.questions {
		var answer, checked []byte
		timing, err := measure(func() (err error) {
			answer, err = put(q)
			return err
		}, func() error {
			if checked != nil && bytes.Equal(answer, checked) {
				return nil
			}
			checked = bytes.Clone(answer)
			return q.check(answer)
		})
		if err != nil {
			return err
		}
		if timing.median > slowest[q.title] {
			slowest[q.title] = timing.median
			t.record(via+q.title, "%v", timing)
		}
	}
	return nil
}

func (t trial) api(ctx context.Context) (err error) {
	start := time.Now()
	s, err := t.serve(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.stop()) }()
	ready := time.Since(start)

	var answer bytes.Buffer
	if err := t.ask(viaAPI, func(q question) ([]byte, error) {
		err := s.call(ctx, http.MethodGet, q.path, "", nil, &answer)
		return answer.Bytes(), err
	}); err != nil {
		return err
	}
	if err := t.crowd(ctx, s); err != nil {
		return err
	}
	t.record("Server: ready after start", "%s", duration(ready))
	pid := s.cmd.Process.Pid
	t.record("Server: resident memory after all that (peak)", "%s (%s)", megabytes(memory(pid, "VmRSS")), megabytes(memory(pid, "VmHWM")))
	return t.upload(ctx, s)
}

// crowd has many clients ask the first question at once.
func (t trial) crowd(ctx context.Context, s *server) error {
	q := t.questions[0]
	want, err := s.get(ctx, q.path)
	if err := errors.Join(err, q.check(want)); err != nil {
		return err
	}
	return crowd(t.record, func() func() error {
		var answer bytes.Buffer
		return func() error {
			err := s.call(ctx, http.MethodGet, q.path, "", nil, &answer)
			if err == nil && !bytes.Equal(answer.Bytes(), want) {
				return errors.New("an answer changed under load")
			}
			return err
		}
	})
}

func checkCounts(ctx context.Context, s *server, jobs, edges int) error {
	answer, err := s.get(ctx, "/api/v1/overview")
	var overview struct{ Stats store.Stats }
	if err := errors.Join(err, json.Unmarshal(answer, &overview)); err != nil {
		return err
	}
	if want := (store.Stats{Jobs: jobs, Tables: jobs, Edges: edges}); overview.Stats != want {
		return fmt.Errorf("the store holds %+v, but the generator made %+v", overview.Stats, want)
	}
	return nil
}

// upload adds a second, small warehouse under other names, and then counts all that the store holds.
func (t trial) upload(ctx context.Context, s *server) error {
	extra := warehouse.New(1000, 0)
	table := regexp.MustCompile(`\w+_\w+\.`)
	var form, answer bytes.Buffer
	parts := multipart.NewWriter(&form)
	for i := range extra.Len() {
		part, err := parts.CreateFormFile("files", extra.File(i))
		if err != nil {
			return err
		}
		fmt.Fprint(part, table.ReplaceAllString(extra.SQL(i), "extra_$0"))
	}
	if err := parts.Close(); err != nil {
		return err
	}
	start := time.Now()
	if err := s.call(ctx, http.MethodPost, "/api/v1/ingest", parts.FormDataContentType(), &form, &answer); err != nil {
		return err
	}
	t.record(viaAPI+"upload of 1,000 more jobs", "%s", duration(time.Since(start)))
	return checkCounts(ctx, s, t.Len()+extra.Len(), t.Edges()+extra.Edges())
}
