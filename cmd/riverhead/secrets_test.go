package main

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Every planted value holds this word, or these digits.
const planted, plantedDigits = "s3cr3t", "5550132"

func checkNoneIn(t *testing.T, where, text string) {
	t.Helper()
	for _, mark := range []string{planted, plantedDigits} {
		if at := strings.Index(strings.ToLower(text), mark); at >= 0 {
			t.Errorf("a secret is in %s: %q", where, text[max(0, at-80):min(len(text), at+40)])
		}
	}
}

func bytesOfStore(t *testing.T, file string) string {
	var all strings.Builder
	for _, part := range must(filepath.Glob(file + "*"))(t) {
		all.Write(must(os.ReadFile(part))(t))
	}
	return all.String()
}

func checkPrivate(t *testing.T, file string) {
	t.Helper()
	for _, part := range must(filepath.Glob(file + "*"))(t) {
		if mode := must(os.Stat(part))(t).Mode(); mode.Perm() != 0o600 && runtime.GOOS != "windows" {
			t.Errorf("%s has the mode %v", part, mode)
		}
	}
}
