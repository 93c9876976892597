package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"mime/multipart"
	"net/http"
	"regexp"
	"slices"
	"time"

	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/scripts/bench/warehouse"
)

// The time that a server gets to fill its cache, and to hand back what it no longer needs.
const (
	warmingPerJob = 15 * time.Microsecond
	settling      = 1500 * time.Millisecond
)

func withSmallCache() string { return "API with --cache " + *smallCache + ": " }

func (p program) serving(ctx context.Context, flags []string, use func(*server) error) error {
	s, err := p.serve(ctx, flags...)
	if err != nil {
		return err
	}
	return errors.Join(use(s), s.stop())
}

func (s *server) ask(ctx context.Context, record recorder, via string, questions []question) error {
	var answer bytes.Buffer
	return ask(record, via, slices.DeleteFunc(questions, func(q question) bool { return q.path == "" }), func(q question) ([]byte, error) {
		err := s.call(ctx, http.MethodGet, q.path, "", nil, &answer)
		return answer.Bytes(), err
	})
}

func (s *server) recordMemory(record recorder, row string) {
	time.Sleep(settling)
	record(row, "%s (%s)", megabytes(memory(s.cmd.Process.Pid, "VmRSS")), megabytes(memory(s.cmd.Process.Pid, "VmHWM")))
}

func (t trial) api(ctx context.Context) error { return t.measureServer(ctx, viaAPI) }

func (t trial) apiWithSmallCache(ctx context.Context) error {
	return t.measureServer(ctx, withSmallCache(), "--cache", *smallCache)
}

func (t trial) measureServer(ctx context.Context, via string, flags ...string) error {
	start := time.Now()
	return t.serving(ctx, flags, func(s *server) error {
		t.record(via+"ready after start", "%s", duration(time.Since(start)))
		time.Sleep(min(3*time.Second, time.Duration(t.Len())*warmingPerJob))
		if err := t.firstTimes(ctx, s, via); err != nil {
			return err
		}
		questions, huge := t.questions(), []question(nil)
		if t.Len() <= largestWhole {
			last := len(t.walks) - 1
			huge = append(huge, questions[last])
			questions = slices.Delete(questions, last, last+1)
		}
		if err := errors.Join(s.ask(ctx, t.record, via, questions), t.crowd(ctx, s, via)); err != nil {
			return err
		}
		s.recordMemory(t.record, via+"resident memory after all that (peak)")
		if len(huge) == 0 {
			return nil
		}
		defer s.recordMemory(t.record, via+"resident memory after that (peak)")
		return s.ask(ctx, t.record, via, huge)
	})
}

// firstTimes asks about tables that lie far apart, so that no answer finds another's jobs in the cache.
func (t trial) firstTimes(ctx context.Context, s *server, via string) error {
	var times []time.Duration
	for _, probe := range t.UpstreamsApart(300, 15) {
		q, start := walk{"another upstream", probe}.question(), time.Now()
		answer, err := s.get(ctx, q.path)
		if times = append(times, time.Since(start)); errors.Join(err, q.check(answer)) != nil {
			return errors.Join(err, q.check(answer))
		}
	}
	t.record(via+"upstream of 300 tables, each asked for the first time", "%v", timing{times[0], slices.Sorted(slices.Values(times))[len(times)/2]})
	return nil
}

// crowd has many clients ask the first question at once.
func (t trial) crowd(ctx context.Context, s *server, via string) error {
	q := t.walks[0].question()
	want, err := s.get(ctx, q.path)
	if err := errors.Join(err, q.check(want)); err != nil {
		return err
	}
	return crowd(t.record, via, func() func() error {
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

// upload adds a second, small warehouse under other names, counts all that the store holds, and removes it again.
func (t trial) upload(ctx context.Context) error {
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
	return t.serving(ctx, nil, func(s *server) error {
		start := time.Now()
		if err := s.call(ctx, http.MethodPost, "/api/v1/ingest?source=extra", parts.FormDataContentType(), &form, &answer); err != nil {
			return err
		}
		t.record(viaAPI+"upload of 1,000 more jobs", "%s", duration(time.Since(start)))
		counted := checkCounts(ctx, s, t.Len()+extra.Len(), t.Edges()+extra.Edges())
		_, _, err := t.run(ctx, "remove", "extra")
		return errors.Join(counted, err)
	})
}
