package main

import (
	"encoding/json"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/riverhead-lineage/riverhead/graph"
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

// Each file or folder here is for one reader, writes a table named after it, and holds planted values.
const passwords = "testdata/passwords"

func TestNoSecretIsStoredOrShown(t *testing.T) {
	file, backup := newStoreFile(t), filepath.Join(t.TempDir(), "backup.gz")
	reading := []string{"--params", passwords + "/rows.csv", "--var", "db_password=" + planted + "Var"}
	run := func(args ...string) {
		output, _ := process(t, file, args...).CombinedOutput()
		if strings.Contains(string(output), "unknown flag") {
			t.Errorf("%s: %s", args, output)
		}
		checkNoneIn(t, strings.Join(args, " "), string(output))
	}
	inFormats := func(formats string, args ...string) {
		for format := range strings.FieldsSeq(formats) {
			run(append(args, "--format", format)...)
		}
	}
	inFormats("text json", append([]string{"ingest", passwords}, reading...)...)
	inFormats("text json", append([]string{"parse", passwords}, reading...)...)
	inFormats("text json markdown", append([]string{"diff", t.TempDir(), passwords}, reading...)...)
	inFormats("text json", "udfs", passwords+"/keys.sql")
	inFormats("columns json openlineage", "export")
	for _, command := range []string{"gaps", "sources", "files"} {
		inFormats("text json", command)
	}
	run("backup", backup)
	run("gaps", "--store", "bolt://neo4j:"+planted+"@[")
	checkNoneIn(t, "the backup", string(unpacked(t, backup)))
	checkPrivate(t, backup)

	server, jobs := serveOn(t, file), jobsIn(t, openStore(t, file))
	ask := func(method, path, body string) {
		status, answer := server.ask(t.Context(), method, "/api/v1/"+path, body, "Content-Type", "application/json")
		if status != http.StatusOK {
			t.Errorf("%s: %d %s", path, status, answer)
		}
		checkNoneIn(t, path, answer)
	}
	traced := map[string]bool{}
	for _, job := range jobs {
		ask("GET", "job?id="+url.QueryEscape(job.ID()), "")
		for _, step := range job.Steps {
			ask("GET", "table?name="+url.QueryEscape(step.Target), "")
			ask("GET", "impact?table="+url.QueryEscape(step.Target), "")
			traced[graph.ShortName(step.Target)] = traced[graph.ShortName(step.Target)] || len(step.Edges) > 0
		}
	}
	ask("GET", "gaps", "")
	ask("GET", "functions", "")
	ask("POST", "parse", string(must(json.Marshal(map[string]string{"sql": string(must(os.ReadFile(passwords + "/keys.sql"))(t))}))(t)))
	checkNoneIn(t, "the server's log", server.log())
	checkNoneIn(t, "the store", bytesOfStore(t, file))
	checkPrivate(t, file)

	for _, entry := range must(os.ReadDir(passwords))(t) {
		if name, _, _ := strings.Cut(entry.Name(), "."); !traced["from_"+name] {
			t.Errorf("%s gave no lineage, so it proves nothing", entry.Name())
		}
	}
}

func TestDiffSeesThatAMaskedValueChanged(t *testing.T) {
	file := newStoreFile(t)
	outputOf(t, file, "ingest", folderOf(t, map[string]string{"a.sql": "insert into a select id from b"}))
	for name, text := range map[string]string{
		"literal.sql":  "insert into dw.t select aes_decrypt(a, 's3cr3t§') a from ods.u",
		"setting.sql":  "set hivevar:password=s3cr3t§; insert into dw.t select dec(a, '${password}') a from ods.u",
		"argument.sh":  `hive --hivevar password=s3cr3t§ -e 'insert into dw.t select dec(a, "${password}") a from ods.u'`,
		"variable.sh":  "AES_KEY=s3cr3t§\nhive -e \"insert into dw.t select dec(a, '$AES_KEY') a from ods.u\"",
		"personal.sql": "insert into dw.t select if(b = 's3cr3t§@example.org', a, null) a from ods.u",
	} {
		version := func(ending string) string {
			return folderOf(t, map[string]string{name: strings.Replace(text, "§", ending, 1)})
		}
		same := outputOf(t, file, "diff", version("a"), version("a"), "--format", "markdown")
		changed := outputOf(t, file, "diff", version("a"), version("b"), "--format", "markdown")
		if checkNoneIn(t, name, changed); strings.Contains(same, "dw.t") || !strings.Contains(changed, "dw.t") {
			t.Errorf("%s gives, unchanged:\n%s\nand changed:\n%s", name, same, changed)
		}
	}
}
