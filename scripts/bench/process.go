package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"time"
)

// A program is the riverhead binary, set up for one store.
type program struct {
	dir string // where it runs, away from any riverhead.yaml
	env []string
}

func (p program) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, *binary, args...)
	cmd.Dir, cmd.Env = p.dir, append(os.Environ(), p.env...)
	return cmd
}

// run gives a command's output, and its peak memory in bytes. If it fails, the output is its complaint.
func (p program) run(ctx context.Context, args ...string) (output []byte, peak int, err error) {
	var stdout, stderr bytes.Buffer
	cmd := p.command(ctx, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Start(); err != nil {
		return nil, 0, err
	}
	done := make(chan error)
	go func() { done <- cmd.Wait() }()
	for {
		select {
		case err := <-done:
			if err != nil {
				return slices.Concat(stdout.Bytes(), stderr.Bytes()), peak, fmt.Errorf("riverhead %v: %w: %.1000s", args, err, &stderr)
			}
			return stdout.Bytes(), peak, nil
		case <-time.After(20 * time.Millisecond):
			// The figure that wait(2) reports would include this process's own memory.
			peak = max(peak, memory(cmd.Process.Pid, "VmHWM"))
		}
	}
}

// memory reads a field of a process's status, in bytes. It gives 0 where there is no /proc.
func memory(pid int, field string) int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := bytes.Cut(status, []byte(field+":"))
	if words := bytes.Fields(rest); len(words) > 0 {
		kilobytes, _ := strconv.Atoi(string(words[0]))
		return kilobytes << 10
	}
	return 0
}

// A server is a running riverhead serve.
type server struct {
	cmd    *exec.Cmd
	url    string
	client *http.Client
}

// serve returns once the server's health check passes.
func (p program) serve(ctx context.Context, flags ...string) (*server, error) {
	cmd := p.command(ctx, append([]string{"serve", "--listen", "127.0.0.1:0", "--log-level", "warn", "--request-timeout", "10m"}, flags...)...)
	cmd.Stderr = os.Stderr
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	s := &server{
		cmd: cmd, url: regexp.MustCompile(`http://\S+`).FindString(line),
		client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: clients}},
	}
	if _, err := s.get(ctx, "/healthz"); err != nil {
		return nil, errors.Join(err, s.stop())
	}
	return s, nil
}

func (s *server) stop() error {
	s.client.CloseIdleConnections()
	return errors.Join(s.cmd.Process.Signal(os.Interrupt), s.cmd.Wait())
}

func (s *server) get(ctx context.Context, path string) ([]byte, error) {
	var answer bytes.Buffer
	err := s.call(ctx, http.MethodGet, path, "", nil, &answer)
	return answer.Bytes(), err
}

// call empties answer and reads into it, so that repeated calls time the server and not this program's allocator.
func (s *server) call(ctx context.Context, method, path, contentType string, body io.Reader, answer *bytes.Buffer) error {
	request, err := http.NewRequestWithContext(ctx, method, s.url+path, body)
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", contentType)
	response, err := s.client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer.Reset()
	if _, err = answer.ReadFrom(response.Body); err == nil && response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s: %s", path, response.Status, answer)
	}
	return err
}
