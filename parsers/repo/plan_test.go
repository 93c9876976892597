package repo_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/repo"
	"github.com/riverhead-lineage/riverhead/parsers/repo/repotest"
)

func TestArchives(t *testing.T) { repotest.Run(t) }

func FuzzFileWithNoExtension(f *testing.F) { repotest.Fuzz(f, "job") }

func filesOf(pathsAndTexts ...string) (files []parsers.File) {
	for pair := range slices.Chunk(pathsAndTexts, 2) {
		files = append(files, parsers.File{Path: pair[0], Text: pair[1]})
	}
	return files
}

// outline gives each job with the files that it calls.
func outline(planned repo.Planned) string {
	var jobs []string
	for _, job := range planned.Jobs {
		jobs = append(jobs, job.Name+fmt.Sprint(job.Calls))
	}
	return strings.Join(jobs, " ")
}

func TestServerPaths(t *testing.T) {
	paths := []string{"create.hql", "dw/city/create.hql", "dw/shop/create.hql", "dw/sale/insert.hql", "ods/shop/create.hql", "x/tie.hql", "y/tie.hql"}
	for _, c := range []struct{ from, path, want string }{
		{"bin/a.sh", "/opt/etl/dw/shop/create.hql", "dw/shop/create.hql"},
		{"bin/a.sh", "${HOME}/city/create.hql", "dw/city/create.hql"},
		{"ods/a.sh", "${BASE}/shop/create.hql", "ods/shop/create.hql"},
		{"dw/city/a.sh", "create.hql", "dw/city/create.hql"},
		{"dw/city/a.sh", "${HERE}/create.hql", "dw/city/create.hql"},
		{"dw/a.sh", "$(dirname $0)/../create.hql", "create.hql"},
		{"bin/a.sh", "/srv/elsewhere/insert.hql", "dw/sale/insert.hql"},
		{"bin/a.sh", "/opt/dw/shop/insert.hql", ""},
		{"bin/a.sh", "/opt/tie.hql", ""},
		{"bin/a.sh", "/opt/sert.hql", ""},
	} {
		files := filesOf(c.from, "hive -f "+c.path)
		for _, path := range paths {
			files = append(files, parsers.File{Path: path, Text: "-- " + path})
		}
		for _, job := range repo.Plan(files, repo.Options{}).Jobs {
			if got := strings.Join(job.Calls, " "); job.File == c.from && (got != c.want || (len(job.Gaps) == 1) != (got == "")) {
				t.Errorf("%s from %s: got %q and gaps %v, want %q", c.path, c.from, got, job.Gaps, c.want)
			}
		}
	}
}

func TestWhichFilesAreJobs(t *testing.T) {
	for want, files := range map[string][]parsers.File{
		"a.sh[b.sh c.sql] old/c2.sql[]":   filesOf("a.sh", "sh b.sh", "b.sh", "hive -f c.sql", "c.sql", "use c", "old/c2.sql", "use c"),
		"a.sh[b.sh]":                      filesOf("a.sh", "hive -e a; sh b.sh", "b.sh", "hive -e b; sh a.sh"),
		"a.sh[b.sh] other.sql[]":          filesOf("a.sh", "sh b.sh one", "b.sh", "case $1 in one) hive -e a;; *) hive -f other.sql;; esac", "other.sql", "use c"),
		"x/a.sh[x/q.sql] y/a.sh[y/q.sql]": filesOf("x/a.sh", "hive -f q.sql", "x/q.sql", "use x", "y/a.sh", "hive -f q.sql", "y/q.sql", "use y"),
	} {
		if got := outline(repo.Plan(files, repo.Options{})); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestOutcomes(t *testing.T) {
	files := filesOf("a.sh", "hive -f a.sql", "a.sql", "use a", "b.sql", "use b", "c.sql", "use b", "d.sh", "ls", "e.txt", "words")
	var got []string
	for _, file := range repo.Plan(files, repo.Options{}).Files {
		got = append(got, fmt.Sprintf("%s %s %d %v", file.Path, file.Format, len(file.Jobs), file.Called))
	}
	want := []string{"a.sh shell 1 false", "a.sql sql 0 true", "b.sql sql 1 false", "c.sql sql 1 false", "d.sh shell 0 false", "e.txt  0 false"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	named := repo.Options{Named: func(path string) bool { return path == "e.txt" }}
	if got := outline(repo.Plan(files, named)); got != "a.sh[a.sql] b.sql[] c.sql[] e.txt[]" {
		t.Error(got)
	}
}

func TestASubmoduleThatIsNotCheckedOutIsAGap(t *testing.T) {
	files := filesOf(".gitmodules", "[submodule \"a\"]\n\tpath = jobs/a\n[submodule \"b\"]\n\tpath = jobs/b\n", "jobs/a/x.sql", "use a")
	if diff := cmp.Diff([]string{"job .gitmodules", ".gitmodules:4 missing_file jobs/b"}, repotest.Describe(t, files, repo.Options{})); diff != "" {
		t.Error(diff)
	}
}

func TestWhatManyJobsRunIsKeptOnce(t *testing.T) {
	files := filesOf("setup.sh", `hive -e "use setup"`, "udf.sql", "use udf")
	for i := range 50 {
		files = append(files, filesOf(fmt.Sprintf("job%d.sh", i), fmt.Sprintf("sh setup.sh; hive -f udf.sql; hive -e 'use db%d'", i))...)
	}
	jobs := repo.Plan(files, repo.Options{}).Jobs
	if len(jobs) != 52 {
		t.Errorf("%d jobs", len(jobs))
	}
	for _, job := range jobs {
		if len(job.Units) != 1 {
			t.Errorf("%s has %d units", job.Name, len(job.Units))
		}
	}
}

func TestTheRestOfASourceIsReadOnlyIfCalled(t *testing.T) {
	listed := 0
	opts := repo.Options{
		List: func() []string { listed++; return []string{"sql/a.sql", "sql/b.sql"} },
		Load: func(path string) (string, bool) {
			if path == "sql/b.sql" {
				t.Error("loaded a file that nothing calls")
			}
			return "use a", path == "sql/a.sql"
		},
	}
	if got := outline(repo.Plan(filesOf("c.sql", "use c"), opts)); got != "c.sql[]" || listed != 0 {
		t.Errorf("%s after %d listings", got, listed)
	}
	if got := outline(repo.Plan(filesOf("run.sh", "hive -f /x/a.sql; hive -f a.sql"), opts)); got != "run.sh[sql/a.sql]" || listed != 1 {
		t.Errorf("%s after %d listings", got, listed)
	}
}

func BenchmarkPlan(b *testing.B) {
	sql := "insert overwrite table dw.t%d partition (dt='$day')\nselect " + strings.Repeat("a.amount,\n", 140) + "1 from ods.a a"
	for _, c := range []struct {
		ext, text string
		files     int
	}{
		{".sql", sql, 100_000},
		{".sh", "if [ -n \"$1\" ]; then day=$1; else day=`date +%%F`; fi\nsql=\"" + sql + "\"\nhive -e \"$sql\"\n[ $? -ne 0 ] && exit 1", 2500},
	} {
		files := make([]parsers.File, c.files)
		for i := range files {
			files[i] = parsers.File{Path: fmt.Sprintf("dw/%d/t%d%s", i%100, i, c.ext), Text: fmt.Sprintf(c.text, i)}
		}
		b.Run(fmt.Sprint(c.files, c.ext), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				repo.Plan(files, repo.Options{})
			}
		})
	}
}

func TestANamedFileIsSQLHoweverItStarts(t *testing.T) {
	files := []parsers.File{{Path: "stdin", Text: "execute insert into b select id from a"}}
	jobs := repo.Plan(files, repo.Options{Named: func(string) bool { return true }}).Jobs
	if len(jobs) != 1 || jobs[0].Kind != "sql" || len(jobs[0].Gaps) > 0 {
		t.Errorf("got %+v", jobs)
	}
}

func TestAParameterTableThatNoJobUses(t *testing.T) {
	files := filesOf("a.sql", "insert into ${TARGET} select 1")
	for column, unused := range map[string]bool{"TARGET": false, "OTHER": true} {
		if got := repo.Plan(files, repo.Options{Params: []map[string]string{{column: "a"}}}).RowsUnused; got != unused {
			t.Errorf("with the column %s, RowsUnused is %v", column, got)
		}
	}
}
