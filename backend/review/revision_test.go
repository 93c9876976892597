package review_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/riverhead-lineage/riverhead/backend/ingest"
	"github.com/riverhead-lineage/riverhead/backend/review"
	"github.com/riverhead-lineage/riverhead/graph/store/sqlite"
)

func git(t *testing.T, folder string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), "git", append([]string{"-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	command.Env = []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "PATH=" + os.Getenv("PATH")}
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return string(out)
}

func commit(t *testing.T, folder string) {
	t.Helper()
	git(t, folder, "init", "-q", "-b", "main")
	git(t, folder, "add", "-A")
	git(t, folder, "commit", "-q", "-m", "first")
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestRevision(t *testing.T) {
	folder := warehouse.with(files{".gitignore": "scratch.sql", "lib/名 字.sql": "create table ads.v as select id from dw.sales"}).save(t)
	must(t, os.Symlink("../report.sql", filepath.Join(folder, "lib", "link.sql")))
	commit(t, folder)
	expect := func(under, want string) {
		t.Helper()
		status := git(t, folder, "status", "--porcelain")
		report, err := review.Revision(t.Context(), "main", filepath.Join(folder, under), review.Options{})
		must(t, err)
		if got := findings(report); got != want || git(t, folder, "status", "--porcelain") != status {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	}
	must(t, os.WriteFile(filepath.Join(folder, "scratch.sql"), []byte("drop table dw.sales"), 0o644))
	expect(".", "unchanged")

	git(t, folder, "sparse-checkout", "set", "lib")
	expect(".", "unchanged")
	git(t, folder, "sparse-checkout", "disable")

	must(t, os.Remove(filepath.Join(folder, "copy.sql")))
	must(t, os.WriteFile(filepath.Join(folder, "new.sql"), []byte("select nothing from dw.copy"), 0o644))
	expect(".", "breaking; lost_writer dw.copy at new.sql:1; missing_column dw.copy.nothing at new.sql:1; lost_writer dw.copy at sales.sql:2")
	expect("lib", "unchanged")

	if _, err := review.Revision(t.Context(), "--all", folder, review.Options{}); err == nil || !strings.Contains(err.Error(), `no revision "--all"`) {
		t.Errorf("got %v", err)
	}
}

func TestEachVersionHasItsOwnSettings(t *testing.T) {
	const columns = "table_schema,table_name,column_name\nods,a,x\nold,a,x\n"
	start := files{"riverhead.yaml": "schema: schema.csv\nvars: {db: ods}", "schema.csv": columns + "ods,a,y\n", "b.sql": "create table dw.b as select y from ${db}.a"}
	for want, edits := range map[string]files{
		"breaking; missing_column ods.a.y at b.sql:1": {"schema.csv": columns},
		"breaking; missing_column old.a.y at b.sql:1": {"riverhead.yaml": "schema: schema.csv\nvars: {db: old}"},
		"safe": {"a.sql": "create table ods.a (x int, y int, z int)", "c.sql": "select z from ods.a"},
	} {
		folder := start.save(t)
		commit(t, folder)
		for name, text := range edits {
			must(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644))
		}
		opts := review.Options{Options: ingest.Options{Settings: &ingest.Settings{}}}
		ofRevision, err := review.Revision(t.Context(), "main", folder, opts)
		must(t, err)
		ofFolders, err := review.Folders(t.Context(), start.save(t), folder, opts)
		must(t, err)
		if findings(ofRevision) != want || findings(ofFolders) != want {
			t.Errorf("got %s and %s, want %s", findings(ofRevision), findings(ofFolders), want)
		}
	}
}

func TestAFolderIsJudgedAgainstItsRepository(t *testing.T) {
	folder := warehouse.save(t)
	commit(t, folder)
	must(t, os.WriteFile(filepath.Join(folder, "ddl", "report.sql"), []byte("create table ads.report (total int, n int)"), 0o644))
	must(t, os.WriteFile(filepath.Join(folder, "typo.sql"), []byte("select totl from dw.sales"), 0o644))
	report, err := review.Revision(t.Context(), "main", filepath.Join(folder, "ddl"), review.Options{})
	must(t, err)
	if got, want := findings(report), "breaking; column_count ads.report at report.sql:1"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestConsumersInAStore(t *testing.T) {
	store, err := sqlite.Open(t.Context(), filepath.Join(t.TempDir(), "store.db"))
	must(t, err)
	defer store.Close()
	elsewhere := files{
		"ddl.sql":  "create table bi.ids (id int); create table bi.all_sales (id int, total int)",
		"ids.sql":  "\ninsert overwrite table bi.ids select id from dw.sales",
		"chart.r":  "plot(query('select total from ads.report'))",
		"star.sql": "insert overwrite table bi.all_sales select * from dw.sales",
	}
	// The store also has these same jobs, from another checkout and under another name.
	for i, source := range []files{warehouse, elsewhere} {
		_, err = ingest.Run(t.Context(), store, ingest.Paths(source.save(t)), ingest.Options{Source: []string{"etl", "bi"}[i]})
		must(t, err)
	}
	for want, edits := range map[string]files{
		"breaking; missing_column dw.sales.id at ids.sql:2; column_count dw.sales at star.sql:1": {
			"ddl/sales.sql": "create table dw.sales (total int)", "sales.sql": "insert overwrite table dw.sales select price + tax from dw.copy",
		},
		"breaking; shifted_values dw.sales at star.sql:1": {
			"ddl/sales.sql": "create table dw.sales (total int, id int)", "sales.sql": "insert overwrite table dw.sales select price + tax, id from dw.copy",
		},
		"breaking; lost_writer dw.sales at report.sql:1; lost_writer dw.sales at ids.sql:2; lost_writer dw.sales at star.sql:1": {"sales.sql": ""},
		"breaking; cycle bi.ids at copy.sql:1": {"copy.sql": warehouse["copy.sql"] + " where id in (select id from bi.ids)"},
		"unjudged; ? unread_file at chart.r":   {"report.sql": "", "ddl/report.sql": ""},
		"safe":                                 {"report.sql": "insert overwrite table ads.report select max(total) from dw.sales"},
	} {
		report, err := review.Folders(t.Context(), warehouse.save(t), warehouse.with(edits).save(t), review.Options{Store: store})
		must(t, err)
		if got := findings(report); got != want {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	}
}

func TestRevisionWithoutAFolderIsOfTheWholeRepository(t *testing.T) {
	folder := warehouse.save(t)
	commit(t, folder)
	must(t, os.Remove(filepath.Join(folder, "ddl", "report.sql")))
	t.Chdir(filepath.Join(folder, "ddl"))
	report, err := review.Revision(t.Context(), "main", "", review.Options{})
	must(t, err)
	if got := findings(report); !strings.HasPrefix(got, "breaking; missing_table ads.report at report.sql:1") {
		t.Error(got)
	}
}
