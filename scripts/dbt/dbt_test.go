// Package dbt_test holds Riverhead against real dbt and real Jinja. `make test-dbt` installs them and runs it.
package dbt_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/records/recordstest"
	"github.com/riverhead-lineage/riverhead/parsers/repo"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// run starts a program of the Python environment that RIVERHEAD_TEST_DBT names.
func run(t *testing.T, folder, program string, args ...string) {
	t.Helper()
	environment := os.Getenv("RIVERHEAD_TEST_DBT")
	if environment == "" {
		t.Skip("run by make test-dbt")
	}
	command := exec.CommandContext(t.Context(), filepath.Join(environment, "bin", program), args...)
	command.Dir, command.Env = folder, append(os.Environ(), "DBT_SEND_ANONYMOUS_USAGE_STATS=false", "DBT_PROFILES_DIR=.", "DBT_TARGET=prod")
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s %s: %v\n%s", program, args, err, output)
	}
}

func TestJinjaGivesWhatTheCasesExpect(t *testing.T) {
	run(t, ".", "python", "check_jinja.py", "../../parsers/lang/jinja/testdata/cases.txt")
}

const sources = `import duckdb
duckdb.connect("cinema.duckdb").sql("""create schema box_office;
create table box_office.screenings (id int, film_id int);
create table box_office.tickets (
  id int, screening_id int, buyer_email text, payment_method text, price_cents int, sold_at timestamp, refunded bool)""")`

func TestAProjectAndItsManifestsAgree(t *testing.T) {
	project := t.TempDir()
	if err := os.CopyFS(project, os.DirFS("../../examples/dbt-project")); err != nil {
		t.Fatal(err)
	}
	want := lineage(t, project, func(string) bool { return true })
	if len(want) < 30 || slices.ContainsFunc(want, func(line string) bool { return strings.HasPrefix(line, "gap") }) {
		t.Fatalf("the project gives:\n%s", strings.Join(want, "\n"))
	}
	run(t, project, "python", "-c", sources)
	// The first compiles the incremental model's first arm, and the last its other.
	for _, command := range []string{"build", "docs generate"} {
		run(t, project, "dbt", strings.Fields(command)...)
		got := lineage(t, project, func(name string) bool {
			return name == "target/manifest.json" || name == "target/catalog.json" || strings.HasPrefix(name, "seeds/")
		})
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("after dbt %s (-project +manifest):\n%s", command, diff)
		}
	}
}

// lineage lists the edges and gaps of some of a folder's files, the columns of what they build, and the columns that they use.
func lineage(t *testing.T, folder string, wanted func(name string) bool) []string {
	t.Helper()
	var files []parsers.File
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !wanted(name) {
			return err
		}
		text, err := os.ReadFile(filepath.Join(folder, name))
		files = append(files, parsers.File{Path: name, Text: string(text)})
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	jobs := repo.Plan(files, repo.Options{}).Jobs
	lines := recordstest.Lines(jobs)
	for _, result := range resolve.Analyze(resolve.Options{Uses: true}, jobs...) {
		for _, table := range result.Job.Tables {
			for _, column := range table.Columns {
				if !strings.Contains(table.Name, "box_office") { // which only the catalog has
					lines = append(lines, table.Name+" has "+column.Name)
				}
			}
		}
		for _, use := range result.Job.Uses {
			for _, column := range use.Columns {
				lines = append(lines, use.Table+"."+column.Name+" is used: "+string(column.How))
			}
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}
