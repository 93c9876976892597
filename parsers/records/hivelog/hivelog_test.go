package hivelog

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	rt "github.com/riverhead-lineage/riverhead/parsers/records/recordstest"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

func entry(level, thread, message string) string {
	return fmt.Sprintf("2024-05-01T02:00:07,120 %5s [%s] %s\n", level, thread, message)
}

// ran gives the entries of a command of a client, with others between its start and its end.
func ran(client, id, text string, between ...string) []string {
	thread := "HiveServer2-Background-Pool: Thread-" + id
	entries := []string{
		entry("INFO", "HiveServer2-Handler-Pool: Thread-"+client, "ql.Driver: Compiling command(queryId="+id+"): "+text),
		entry("INFO", thread, "ql.Driver: Executing command(queryId="+id+"): "+text),
	}
	for _, message := range between {
		entries = append(entries, entry(map[bool]string{true: "ERROR", false: "INFO"}[strings.Contains(message, "FAILED")], thread, message))
	}
	return append(entries, entry("INFO", thread, "ql.Driver: Completed executing command(queryId="+id+"); Time taken: 1 seconds"))
}

func script(texts ...string) (log string) {
	for i, text := range texts {
		log += strings.Join(ran("1", fmt.Sprint(i), text), "")
	}
	return log
}

// record gives a record of the hook. An edge is "target<-source,source", with "=expression" or "?" for a predicate.
func record(text string, edges ...string) string {
	var names []string
	var vertices, list []map[string]any
	ids := func(vertexNames string) []int {
		found := []int{}
		for name := range strings.FieldsFuncSeq(vertexNames, func(r rune) bool { return r == ',' }) {
			if !slices.Contains(names, name) {
				vertices, names = append(vertices, map[string]any{"id": len(names), "vertexType": "COLUMN", "vertexId": name}), append(names, name)
			}
			found = append(found, slices.Index(names, name))
		}
		return found
	}
	for _, edge := range edges {
		edge, isPredicate := strings.CutSuffix(edge, "?")
		edge, expression, _ := strings.Cut(edge, "=")
		to, from, _ := strings.Cut(edge, "<-")
		list = append(list, map[string]any{
			"targets": ids(to), "sources": ids(from), "expression": expression, "edgeType": map[bool]string{true: "PREDICATE", false: "PROJECTION"}[isPredicate],
		})
	}
	rest, _ := json.Marshal(map[string]any{"timestamp": 1714528800, "database": "dw", "queryText": text, "edges": list, "vertices": vertices})
	return `{"version":"1.0",` + string(rest[1:])
}

func TestTheHookSettlesWhatTheSQLLeavesOpen(t *testing.T) {
	for name, c := range map[string]struct {
		record string
		want   []string
	}{
		"target columns": {
			record("insert into t select sum(a) from s where b = 1", "dw.t.total<-dw.s.a=sum(dw.s.a)"),
			[]string{"dw.s.a -> dw.t.total aggregation", "dw.s.b -> dw.t filter"},
		},
		"a star": {record("insert into t select * from s", "dw.t.x<-dw.s.a", "dw.t.y<-dw.s.b"), []string{"dw.s.a -> dw.t.x identity", "dw.s.b -> dw.t.y identity"}},
		"a bare column in a join": {
			record("insert into t select a from s join r on s.k = r.k", "dw.t.x<-dw.r.a", "dw.t.x<-dw.s.k,dw.r.k?"),
			[]string{"dw.r.a -> dw.t.x identity", "dw.s.k -> dw.t join", "dw.r.k -> dw.t join"},
		},
		"a window, for which it names too much": {
			record("insert into t select a, rank() over (order by s.b) from s, r", "dw.t.x<-dw.r.a", "dw.t.n<-dw.s.b,dw.s.c=(tok_function rank (tok_windowspec))"),
			[]string{"dw.r.a -> dw.t.x identity", "dw.s.b -> dw.t.n window"},
		},
		"SQL that is not understood": {record("insert into t select a from s where (", "dw.t.x<-dw.s.a"), []string{"dw.s.a -> dw.t.x identity", "gap unsupported line 1"}},
		"a directory":                {record("insert overwrite directory '/out' select * from s", "s.a<-dw.s.a"), []string{"dw.s.a -> hdfs:/out.a identity"}},
	} {
		t.Run(name, func(t *testing.T) { rt.Want(t, rt.Lines(rt.Read(t, Format, c.record)), c.want...) })
	}
}

func TestLayouts(t *testing.T) {
	const text = "insert into dw.t -- a note\nselect a,\n'2024-05-01 02:00:00' from ods.s"
	for _, prefix := range []string{
		"2024-05-01T02:00:07,120  INFO [main] %s: ", "2024-05-01 02:00:07,120 INFO  org.apache.hadoop.hive.ql.%s: [Thread-7]: ",
		"24/05/01 02:00:07 INFO %s: ", "[2024-05-01 02:00:07] [INFO] [main] %s - ", "INFO  : %.0s",
	} {
		driver := fmt.Sprintf(prefix, "Driver")
		commands := driver + "Executing command(queryId=a): " + text + "\n" + driver + "Starting task\n%s" + driver + "Completed executing command(queryId=a); ok\n"
		hook := fmt.Sprintf(prefix, "hooks.LineageLogger") + record(text) + "\n"
		both := fmt.Sprintf(commands, hook)
		for _, log := range []string{fmt.Sprintf(commands, ""), hook, both, strings.ReplaceAll(both, "\n", "\r\n"), strings.ReplaceAll(both, "\n", "\r")} {
			jobs := rt.Read(t, Format, log)
			if rt.Want(t, rt.Tables(jobs), "ods.s -> dw.t"); len(jobs) != 1 || jobs[0].Runs.Count != 1 {
				t.Errorf("%d jobs from %q", len(jobs), log)
			}
		}
	}
}

func TestWhatAddsNothing(t *testing.T) {
	log := script("select 1", "show tables", "explain insert into t select a from s", "insert overwrite directory 'hdfs://nn/tmp/hive/u/-mr-10001' select a from s") +
		strings.Join(ran("1", "f", "insert into t select a from s", "ql.Driver: FAILED: Execution Error"), "") +
		entry("INFO", "x", "ql.Driver: Compiling command(queryId=never): insert into t select a from s")
	if jobs := rt.Read(t, Format, log); len(jobs) > 0 {
		t.Errorf("got %s", jobs[0].Name)
	}
}

func TestWhatTheHookLosesIsKept(t *testing.T) {
	rt.Want(t, rt.Tables(rt.Read(t, Format, script(
		"use dw", "load data inpath '/in/a' into table a", "load data inpath '/in/b' into table a",
		"create temporary table x as select v from a", "create temporary table y (v int)", "insert into y select v from x",
		"create temporary table unused as select v from z", "insert into t select v from y",
		"drop table y", "insert into u select v from y",
	))), "hdfs:/in/a -> dw.a", "hdfs:/in/b -> dw.a", "dw.a -> dw.t", "dw.y -> dw.u")
}

func TestOneQueryOverOtherTemporaryTablesIsAnotherJob(t *testing.T) {
	rt.Want(t, rt.Tables(rt.Read(t, Format, script(
		"use dw", "create temporary table x as select v from a", "insert into t select v from x", "drop table x",
		"create temporary table x as select v from b", "insert into t select v from x",
	))), "dw.a -> dw.t", "dw.b -> dw.t")
}

func TestABrokenRecordIsAGap(t *testing.T) {
	good := record("insert into t select a from s")
	rt.Want(t, rt.Tables(rt.Read(t, Format, good[:40]+"\n"+good+"\n")), "dw.s -> dw.t", "gap unreadable line 1")
}

func TestClientsMayInterleaveInAnyWay(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var clients [][]string
		for _, name := range []string{"a", "b"} {
			clients = append(clients, slices.Concat(
				ran(name, name+"1", "use "+name), ran(name, name+"2", "create temporary table x as\nselect v from s"),
				ran(name, name+"3", "insert into lost select v from x", "ql.Driver: FAILED: Execution Error"),
				ran(name, name+"4", "insert into t select v from x")))
		}
		log := ""
		for len(clients) > 0 {
			i := rapid.IntRange(0, len(clients)-1).Draw(t, "client")
			if log, clients[i] = log+clients[i][0], clients[i][1:]; len(clients[i]) == 0 {
				clients = slices.Delete(clients, i, i+1)
			}
		}
		jobs, _ := Format.Read("log", strings.NewReader(log))
		if got := rt.Tables(jobs); !slices.Equal(got, []string{"a.s -> a.t", "b.s -> b.t"}) {
			t.Fatalf("got %q", got)
		}
	})
}

func TestAFailureMayQuoteAnything(t *testing.T) {
	log := ran("1", "1", "insert into t select a from s", `ql.Driver: FAILED: Execution Error: INFO Task failed on row {"a":1}`)
	rt.Want(t, rt.Tables(rt.Read(t, Format, strings.Join(log, ""))))
}

func TestBeelineTellsTheTimeByTheQueryID(t *testing.T) {
	jobs := rt.Read(t, Format, "INFO  : Executing command(queryId=etl_user_20240501020000_ab): insert into t select a from s")
	if got := jobs[0].Runs.Last; got.Unix() != 1714528800 {
		t.Errorf("got %v", got)
	}
}

func TestAQueryGoesOnWithItsBackupTask(t *testing.T) {
	const failure, backup = "ql.Driver: FAILED: Execution Error", "ql.Driver: ATTEMPT: Execute BackupTask: MapRedTask"
	log := slices.Concat(ran("1", "1", "insert into d.t select a from d.s", failure, backup), ran("1", "2", "insert into d.u select a from d.s", failure, backup, failure))
	rt.Want(t, rt.Tables(rt.Read(t, Format, strings.Join(log, ""))), "d.s -> d.t")
}

func TestTwoInsertsIntoOneTable(t *testing.T) {
	log := record("from s, r insert into t partition (p) select s.a, s.b, s.day insert into t partition (p = 1) select r.a, r.b where r.ok",
		"dw.t.x<-dw.s.a", "dw.t.y<-dw.s.b", "dw.t.p<-dw.s.day", "dw.t.x<-dw.r.a", "dw.t.y<-dw.r.b")
	rt.Want(t, rt.Lines(rt.Read(t, Format, log)), "dw.s.a -> dw.t.x identity", "dw.s.b -> dw.t.y identity", "dw.s.day -> dw.t.p identity",
		"dw.r.a -> dw.t.x identity", "dw.r.b -> dw.t.y identity", "dw.r.ok -> dw.t filter")
}

func readParts(parts map[string]string) (jobs []*resolve.Job) {
	var files []File
	for name, text := range parts {
		files = append(files, File{name, StartOf([]byte(text)), func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }})
	}
	ReadFiles(files, func(_ string, found []*resolve.Job) { jobs = append(jobs, found...) })
	return jobs
}

func TestALogMayBeCutAtAnyLine(t *testing.T) {
	log := script("use d", "create temporary table x as\nselect v from s") +
		strings.Join(ran("1", "f", "insert into lost select v from x", "ql.Driver: FAILED: Execution Error"), "") +
		strings.Join(ran("1", "g", "insert into t select v from x\nunion all select v from r"), "")
	lines := strings.SplitAfter(strings.TrimSpace(log), "\n")
	for i := 1; i < len(lines); i++ {
		jobs := readParts(map[string]string{"1.log": strings.Join(lines[:i], ""), "2.log": strings.Join(lines[i:], "")})
		rt.Want(t, rt.Tables(jobs), "d.s -> d.t", "d.r -> d.t")
	}
}

func TestLogsOfTwoServersShareNoSession(t *testing.T) {
	later := func(log string) string { return strings.ReplaceAll(log, "T02:", "T03:") }
	insert, idle := later(script("insert into t select v from s")), later(entry("INFO", "x", "idle"))
	rt.Want(t, rt.Tables(readParts(map[string]string{
		"east.log.1": script("use east") + idle, "west.log.1": script("use west") + idle, "east.log": insert, "west.log": insert,
	})), "east.s -> east.t", "west.s -> west.t")
}

func TestAQueryThatHasNotEndedIsAGap(t *testing.T) {
	log := script("use d") + strings.Join(ran("1", "f", "insert into t select v from s")[:2], "")
	rt.Want(t, rt.Tables(rt.Read(t, Format, log)), "d.s -> d.t", "gap partial_run line 5")
}
