package ingest

import (
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
)

func TestMessIsSkippedAndCounted(t *testing.T) {
	f := newFixture(t,
		"etl/.gitignore", "\ufeffbuild/\r\n*.tmp.sql\r\n!keep.tmp.sql\r\n",
		"etl/a.sql", copies("a", "b"),
		"etl/z/same.sql", copies("a", "b"),
		"etl/keep.tmp.sql", copies("b", "c"),
		"etl/x.tmp.sql", copies("no", "no1"),
		"etl/build/x.sql", copies("no", "no2"),
		"etl/a.sql.bak", copies("no", "no3"),
		"etl/a20200101.sql", copies("old", "b"),
		"etl/udf.bin", "\x00\x01",
		"etl/data.csv", "a,b\n1,2\n",
		"shared/lib.sql", copies("c", "e"),
	)
	for link, target := range map[string]string{"etl/z/loop": "..", "etl/up": "..", "etl/gone": "nowhere", "etl/lib": "../shared", "shared/back": "../etl"} {
		f.must(os.Symlink(target, f.at(link)))
	}
	counts := map[Reason]int{}
	for reason, skipped := range f.ingest("etl").Skipped {
		counts[reason] = skipped.Count
	}
	f.same("skipped", counts, map[Reason]int{Ignored: 2, Backup: 1, Binary: 1, Link: 4, Other: 1})
	f.wantJobs("etl/a.sql", "etl/a20200101.sql", "etl/keep.tmp.sql", "etl/lib/lib.sql", "etl/z/same.sql")
}

func TestBackupNames(t *testing.T) {
	for _, name := range []string{
		"a.sql~", "a.kjb-", "a.sh_", "b.sh.bak", "b.SH.BAK.2", "a.sql_bk20200101", "a.sql20200101", "a.sql.2020-01-01", "b.hql.orig",
	} {
		if !isBackup("dw/" + name) {
			t.Errorf("%s is a backup", name)
		}
	}
	for _, name := range []string{"a20200101.sql", "a_backup.sql", "a - Copy (2).sql", "bak/a.sql", "backup.sh", "a.sql.j2", "a.sql.2.sh"} {
		if isBackup("dw/" + name) {
			t.Errorf("%s is no backup", name)
		}
	}
}

func TestTrackedFilesAreNeverIgnored(t *testing.T) {
	f := newFixture(t, "etl/.gitignore", "gen/\n", "etl/gen/a.sql", copies("a", "b"), "etl/gen/b.sql", copies("b", "c"))
	for _, args := range [][]string{{"init"}, {"add", "--force", "gen/a.sql"}} {
		f.must(exec.Command("git", append([]string{"-C", f.at("etl")}, args...)...).Run())
	}
	f.ingest("etl")
	f.wantJobs("etl/gen/a.sql")
}

func TestIgnoredFolderThatIsNamedIsItsOwnSource(t *testing.T) {
	f := newFixture(t, "repo/.git/HEAD", "", "repo/.gitignore", "scratch\n", "repo/scratch/etl/a.sql", copies("a", "b"))
	f.ingest("repo/scratch/etl")
	f.wantJobs("etl/a.sql")
}

func TestEncodings(t *testing.T) {
	const text = "-- 订单\r\ninsert into d.b (x) select x from d.`订单`;\r\n"
	encode := func(e encoding.Encoding) string {
		encoded, _ := e.NewEncoder().String(text)
		return encoded
	}
	for name, c := range map[string]struct{ content, flag string }{
		"byte order mark":    {"\ufeff" + text, ""},
		"UTF-16":             {encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)), ""},
		"bare UTF-16":        {encode(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)), "utf-16le"},
		"GBK":                {encode(simplifiedchinese.GBK), "gbk"},
		"mark over the flag": {"\ufeff" + text, "gbk"},
		"stray NUL":          {"-- \x00\n" + text, ""},
		"gzip":               {gzipped(text), ""},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, "etl/a.sql", c.content)
			f.flags("encoding", c.flag)
			f.ingest("etl")
			f.wantEdges("d.订单 > d.b")
			f.wantGaps()
		})
	}
}

func TestAStrayNULCostsNoProgramOrLog(t *testing.T) {
	f := newFixture(t, "etl/a.py", "# \x00\nspark.sql('"+strings.TrimSpace(copies("a", "b"))+"')", "etl/events.jsonl", event("COMPLETE", "")+"\n\x00\n")
	if summary := f.ingest("etl"); summary.Files != 2 || !slices.Contains(f.edges(), "d.a > d.b") {
		t.Errorf("%d files were read, with the edges %v", summary.Files, f.edges())
	}
}

func TestBytesThatDoNotDecodeRaiseOneWarning(t *testing.T) {
	f := newFixture(t, "etl/a.sql", copies("a", "b")+"-- \xb6\xa9\xb5\xa5\n-- \xb6\xa9\n")
	gaps := f.ingest("etl").FirstGaps
	if len(gaps) != 1 || gaps[0].Line != 2 || !strings.Contains(gaps[0].Message, "--encoding gbk") {
		t.Errorf("gaps = %+v", gaps)
	}
	f.wantEdges("d.a > d.b")
}

func TestUnreadableFileKeepsWhatItGaveBefore(t *testing.T) {
	f := newFixture(t, "etl/a.sql.gz", gzipped(copies("a", "b")), "etl/b.sql", copies("b", "c"))
	f.ingest("etl")
	f.write("etl/a.sql.gz", gzipped(copies("a", "z"))[:20])
	f.ingest("etl")
	f.wantEdges("d.a > d.b", "d.b > d.c")
	f.wantGaps("unreadable a.sql.gz")

	if _, err := Run(t.Context(), f.store, f.paths("etl/a.sql.gz"), f.opts); !errors.Is(err, ErrBadInput) {
		t.Errorf("the only file is unreadable, and the error is %v", err)
	}
	f.write("etl/a.sql.gz", gzipped(copies("a", "z")))
	f.ingest("etl")
	f.wantAsIfFresh("etl")
}

func TestUnpackingStopsAtTheLimit(t *testing.T) {
	big := Bytes("a.sql.gz", []byte(gzipped(strings.Repeat(" ", 4<<20))))
	if _, err := Parse(t.Context(), Files(big), Options{MaxBytes: 2 << 20}); !errors.Is(err, ErrTooLarge) {
		t.Errorf("error = %v", err)
	}
}

func TestPartOfFilesMayCallTheRest(t *testing.T) {
	f := newFixture(t)
	f.run(Files(
		Bytes("bin/run.sh", []byte("hive -f /opt/etl/sql/a.sql")),
		Bytes("sql/a.sql", []byte(copies("a", "b"))),
		Bytes("sql/b.sql", []byte(copies("b", "c"))),
	).Under("bin"))
	f.wantJobs("uploads/bin/run.sh")
	f.wantEdges("d.a > d.b")
}
