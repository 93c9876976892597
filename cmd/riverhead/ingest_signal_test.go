//go:build unix

package main

import (
	"io"
	"strings"
	"syscall"
	"testing"
)

func TestOneSignalEndsAParseThatCannotStopByItself(t *testing.T) {
	cmd, complaint := process(t, newStoreFile(t), "parse", "-"), new(strings.Builder)
	cmd.Stderr = complaint
	input, err := cmd.StdinPipe()
	if err != nil || cmd.Start() != nil {
		t.Fatal("it did not start", err)
	}
	// This is more than a pipe holds, so once it is written the command is reading, and waits for more.
	if _, err := io.WriteString(input, strings.Repeat("select 1;\n", 50_000)); err != nil {
		t.Fatal(err)
	}
	_ = cmd.Process.Signal(syscall.SIGTERM)
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != exitCouldNotRun || !strings.Contains(complaint.String(), "interrupted") {
		t.Errorf("%v: %s", cmd.ProcessState, complaint)
	}
}
