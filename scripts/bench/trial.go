package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A trial measures one warehouse on one store.
type trial struct {
	program
	*subject
	record recorder
}

func (t trial) measureAll(ctx context.Context, isEmpty bool) error {
	if isEmpty {
		start := time.Now()
		if err := t.ingest(ctx, rowFirstIngest, t.folder); err != nil {
			return err
		}
		t.record(rowFirstIngest+", for each job", "%d µs", time.Since(start).Microseconds()/int64(t.Len()))
	}
	for _, step := range []struct {
		part    string
		measure func(context.Context) error
	}{{"commands", t.commands}, {"api", t.api}, {"cache", t.apiWithSmallCache}, {"whole", t.whole}, {"ingest", t.ingests}, {"ingest", t.upload}} {
		if wants(step.part) {
			if err := step.measure(ctx); err != nil {
				return err
			}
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
	if err := t.askCommands(ctx, t.record, t.questions()); err != nil {
		return err
	}
	return t.mcp(ctx)
}

func (p program) askCommands(ctx context.Context, record recorder, questions []question) error {
	questions = slices.DeleteFunc(questions, func(q question) bool { return len(q.args) == 0 })
	return ask(record, viaCommand, questions, func(q question) ([]byte, error) {
		answer, _, err := p.run(ctx, q.args...)
		return answer, err
	})
}

// ask times every question. Of those that share a title, it records the slowest.
func ask(record recorder, via string, questions []question, put func(question) ([]byte, error)) error {
	slowest := map[string]time.Duration{}
	for _, q := range questions {
		var answer, checked []byte
		timing, err := measure(func() (err error) {
			if answer, err = put(q); q.complains { // its check tells the right complaint from any other failure
				return nil
			}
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
			record(via+q.title, "%v", timing)
		}
	}
	return nil
}

// whole asks what reads every job, on the command line and of a server with a small cache.
func (t trial) whole(ctx context.Context) error {
	if err := t.askCommands(ctx, t.record, t.wholeQuestions()); err != nil {
		return err
	}
	err := t.serving(ctx, []string{"--cache", *smallCache}, func(s *server) error {
		defer s.recordMemory(t.record, withSmallCache()+"resident memory after those (peak)")
		return s.ask(ctx, t.record, withSmallCache(), t.wholeQuestions())
	})
	if err != nil || t.Len() > largestWhole {
		return err
	}
	return t.diff(ctx)
}

// diff compares the warehouse with a copy in which a table has lost a column that is in use.
func (t trial) diff(ctx context.Context) error {
	changed := filepath.Join(t.dir, "changed")
	defer os.RemoveAll(changed)
	if err := os.CopyFS(changed, os.DirFS(t.folder)); err != nil {
		return err
	}
	job, _, column := t.Read(t.Len() / 2)
	renamed := strings.Replace(t.SQL(job), " "+column+" BIGINT", " renamed BIGINT", 1)
	if err := os.WriteFile(filepath.Join(changed, t.File(job)), []byte(renamed), 0o600); err != nil {
		return err
	}
	q := asking("diff of two folders", "", "", column)
	q.complains, q.args = true, []string{"diff", t.folder, changed, "--store", "", "--format", "json"}
	return t.askCommands(ctx, t.record, []question{q})
}
