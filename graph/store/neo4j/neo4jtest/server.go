// Package neo4jtest gives tests and benchmarks a real Neo4j, by way of scripts/neo4j.sh.
package neo4jtest

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	driver "github.com/neo4j/neo4j-go-driver/v5/neo4j"
)

// The credentials of every server that scripts/neo4j.sh starts.
const (
	User     = "neo4j"
	Password = "riverhead-test"
)

// startDir is inside the module, which a test may leave.
var startDir, _ = os.Getwd()

// A Server is a private, throwaway Neo4j. It ends with the process that started it, however that ends.
type Server struct {
	URL string

	port     string
	script   *exec.Cmd
	commands io.WriteCloser
	replies  *bufio.Reader
	log      bytes.Buffer
}

// NewServer starts an empty server on a free loopback port. Entries such as NEO4J_HEAP=4g and NEO4J_PAGECACHE=2g size it.
func NewServer(env ...string) (*Server, error) {
	findModule := exec.Command("go", "env", "GOMOD")
	findModule.Dir = startDir
	module, err := findModule.Output()
	if err != nil {
		return nil, err
	}
	s := &Server{port: freePort()}
	s.URL = "bolt://127.0.0.1:" + s.port
	s.script = exec.Command(filepath.Join(filepath.Dir(string(module)), "scripts", "neo4j.sh"), "serve", s.port)
	s.script.Env, s.script.Stderr = append(os.Environ(), env...), &s.log
	replies, err := s.script.StdoutPipe()
	if err != nil {
		return nil, err
	}
	s.replies = bufio.NewReader(replies)
	if s.commands, err = s.script.StdinPipe(); err != nil {
		return nil, err
	}
	if err := s.script.Start(); err != nil {
		return nil, err
	}
	return s, s.Start()
}

// freePort picks below the range that the kernel hands out, so the port stays free while the server is stopped.
func freePort() string {
	for {
		port := fmt.Sprint(20000 + rand.IntN(10000))
		if listener, err := net.Listen("tcp", "127.0.0.1:"+port); err == nil && listener.Close() == nil {
			return port
		}
	}
}

// Start starts a stopped server again, on the same port and data, and waits until it answers.
func (s *Server) Start() error {
	if err := s.tell("start"); err != nil {
		return err
	}
	return withDriver(s.URL, func(context.Context, driver.DriverWithContext) error { return nil })
}

// Stop shuts the server down, and keeps its data.
func (s *Server) Stop() error { return s.tell("stop") }

// Close ends the server and removes its data.
func (s *Server) Close() error { return errors.Join(s.commands.Close(), s.script.Wait()) }

func (s *Server) tell(command string) error {
	_, err := fmt.Fprintln(s.commands, command)
	if err == nil {
		_, err = s.replies.ReadString('\n')
	}
	if err != nil {
		return fmt.Errorf("scripts/neo4j.sh failed to %s Neo4j: %w\n%s", command, errors.Join(err, s.script.Wait()), &s.log)
	}
	return nil
}

// withDriver waits until a query succeeds, since the port opens before the database does.
func withDriver(url string, use func(context.Context, driver.DriverWithContext) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	defer cancel()
	db, err := driver.NewDriverWithContext(url, driver.BasicAuth(User, Password, ""))
	if err != nil {
		return err
	}
	defer db.Close(ctx)
	for {
		if err = run(ctx, db, "RETURN 1"); err == nil {
			return use(ctx, db)
		}
		if ctx.Err() != nil {
			return err
		}
		time.Sleep(200 * time.Millisecond)
	}
}

func run(ctx context.Context, db driver.DriverWithContext, query string) error {
	session := db.NewSession(ctx, driver.SessionConfig{})
	defer session.Close(ctx)
	result, err := session.Run(ctx, query, nil)
	if err == nil {
		_, err = result.Consume(ctx)
	}
	return err
}
