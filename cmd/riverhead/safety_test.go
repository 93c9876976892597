package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func folderOf(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestControlCharactersNeverReachTheTerminal(t *testing.T) {
	const controls = "\x1b\x07\u009b\u202e"
	table := "d.t" + controls
	dir, store := folderOf(t, map[string]string{
		"a" + controls + ".sql": "create table d.`t" + controls + "` (`c" + controls + "` int comment 'note" + controls + "');\n" +
			"create table d.b as select concat(`c" + controls + "`, '" + controls + "') as x from d.`t" + controls + "`;\nselect " + controls + " (;",
		controls + ".sql.bak": "select 1",
	}), newStoreFile(t)
	for _, args := range [][]string{
		{"ingest", "--force", "--source", "s" + controls, dir}, {"parse", dir}, {"upstream", "d.b", "--jobs"}, {"upstream", "d.b", "--column", "x"},
		{"path", table, "d.b"}, {"search", "note"}, {"gaps"}, {"sources"}, {"upstream", table + "x"},
	} {
		for _, format := range []string{"text", "json"} {
			output, _ := process(t, store, append(args, "--format", format)...).CombinedOutput()
			if strings.ContainsAny(string(output), controls) || !strings.Contains(string(output), `\u202e`) {
				t.Errorf("%q as %s gives %q", args, format, output)
			}
		}
	}
}
