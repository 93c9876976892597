package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/riverhead-lineage/riverhead/graph/store/neo4j/neo4jtest"
)

const examples = "../../examples"

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"riverhead": main})
}

// TestScripts runs the real command. With UPDATE=1 it rewrites the expected output; read the diff.
func TestScripts(t *testing.T) {
	folder, err := filepath.Abs(examples)
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:           "testdata/script",
		UpdateScripts: os.Getenv("UPDATE") != "",
		Setup:         func(env *testscript.Env) error { env.Setenv("EXAMPLES", folder); return nil },
		Cmds:          map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

// exits is exec with an exit status to expect: exits 2 riverhead parse
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	if failed, ok := errors.AsType[*exec.ExitError](ts.Exec(args[1], args[2:]...)); ok {
		status = failed.ExitCode()
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// process is the real command on a store, with none of the developer's own settings.
func process(t *testing.T, store string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), "riverhead", args...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(pair, "RIVERHEAD_") })
	cmd.Env = append(cmd.Env, "RIVERHEAD_STORE="+store, "NEO4J_USERNAME="+neo4jtest.User, "NEO4J_PASSWORD="+neo4jtest.Password)
	return cmd
}

// outputOf runs a process that must succeed, and gives both of its outputs.
func outputOf(t *testing.T, store string, args ...string) string {
	t.Helper()
	output, err := process(t, store, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("riverhead %s: %v\n%s", strings.Join(args, " "), err, output)
	}
	return string(output)
}

func newStoreFile(t testing.TB) string { return filepath.Join(t.TempDir(), "store.db") }

func onEachStore(t *testing.T, test func(t *testing.T, store string)) {
	t.Run("sqlite", func(t *testing.T) { test(t, newStoreFile(t)) })
	t.Run("neo4j", func(t *testing.T) { test(t, neo4jtest.Empty(t)) })
}
