package neo4jtest

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	driver "github.com/neo4j/neo4j-go-driver/v5/neo4j"
	"github.com/rogpeppe/go-internal/lockedfile"
)

// ownServer serves this process when `scripts/neo4j.sh run` has not provided one for all packages.
var ownServer = sync.OnceValues(func() (*Server, error) { return NewServer() })

// Empty gives the URL of an empty database, which the test has to itself until it ends. Community edition has only
// one, so tests of all packages take turns; a test must not call Empty again, in a subtest either, but may call Wipe.
func Empty(t testing.TB) string {
	t.Helper()
	url := os.Getenv("RIVERHEAD_TEST_NEO4J")
	if url == "" {
		server, err := ownServer()
		if err != nil {
			t.Fatal(err)
		}
		url = server.URL
	}
	port := url[strings.LastIndexByte(url, ':')+1:]
	unlock, err := lockedfile.MutexAt(filepath.Join(os.TempDir(), "riverhead-neo4j-"+port+".lock")).Lock()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(unlock)
	if err := Wipe(url); err != nil {
		t.Fatal(err)
	}
	return url
}

// Wipe removes every node from a test server. Constraints and indexes stay.
func Wipe(url string) error {
	return withDriver(url, func(ctx context.Context, db driver.DriverWithContext) error {
		return run(ctx, db, "MATCH (n) CALL { WITH n DETACH DELETE n } IN TRANSACTIONS OF 10000 ROWS")
	})
}
