package resolve

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/riverhead-lineage/riverhead/graph"
)

type unitFunc func(s *Session)

func (f unitFunc) Trace(s *Session) { f(s) }

var shop = Connection{System: "mysql", Host: "db:3306", Database: "Shop"}

func transfer(options Options, ddl string, unit unitFunc) []*Result {
	return Analyze(options, append(jobsOf("hive", ddl), &Job{Job: graph.Job{Name: "import"}, Units: []Unit{unit}})...)
}

func query(s *Session, text string) Stream {
	return s.Query(Script{Connection: shop, Dialect: "mysql", Text: text})
}

func TestTransferIntoATablesFolder(t *testing.T) {
	ddl := "create table ods.o (x int, y int) partitioned by (dt string) location '/in/o'"
	results := transfer(Options{Systems: map[string]string{"db": "mysql-shop"}}, ddl, func(s *Session) {
		rows := query(s, "select a.id, b.id + 1 as id from a join b on a.k = b.k")
		s.Write(Write{From: rows, To: Dataset{Path: "/in/o/${date}"}, Columns: []string{"p", "q"}})
	})
	expect(t, results, "mysql-shop:shop.a > ods.o: id>x k?join", "mysql-shop:shop.b > ods.o: id~>y k?join")
	if got := results[1].Job.Tables; len(got) != 2 || !cmp.Equal(got[0].Hosts, []string{"db:3306"}) {
		t.Errorf("want the hosts of both sources, got %+v", got)
	}
}

func TestTransferThroughAFolderThatAnotherJobLoads(t *testing.T) {
	ddl := "create table ods.o (x int, y int); load data inpath '/stage/o/2024-01-01' into table ods.o"
	expect(t, transfer(Options{}, ddl, func(s *Session) {
		s.Write(Write{From: query(s, "select a, b from t"), To: Dataset{Path: "/stage/o/${day}"}})
	}), "mysql:shop.t > hdfs:/stage/o: a>a b>b", "hdfs:/stage/o > ods.o: a>x b>y")
}

func TestTransferOfAnUnknownTable(t *testing.T) {
	write := func(byName bool) unitFunc {
		return func(s *Session) {
			s.Write(Write{From: s.Read(Dataset{Connection: shop, Name: "`T`"}), To: Dataset{Name: "ods.o"}, ByName: byName})
		}
	}
	const ddl = "create table ods.o (x int, y int)"
	expect(t, transfer(Options{}, ddl, write(true)), "mysql:shop.t > ods.o: x>x y>y")
	expect(t, transfer(Options{}, ddl, write(false)), "mysql:shop.t > ods.o: *>*", "! unknown_schema mysql:shop.t")
}

func TestQueryOverAStream(t *testing.T) {
	expect(t, transfer(Options{}, "", func(s *Session) {
		streams := map[string]Stream{"In": query(s, "select sum(v) s from t where ok")}
		rows := s.QueryOver(Script{Text: "select s + 1 n from `in`"}, streams)
		s.Write(Write{From: rows, To: Dataset{Connection: Connection{System: "kafka"}, Name: "Sums"}, ByName: true})
	}), "mysql:shop.t > kafka:Sums: v+>n ok?filter")
}

func TestAStreamKeepsItsFormulas(t *testing.T) {
	formulas := func(text string) map[string]uint64 {
		return transfer(Options{Formulas: true}, "", func(s *Session) {
			s.Write(Write{From: query(s, text), To: Dataset{Name: "ods.o"}, Columns: []string{"x"}})
		})[1].Formulas["ods.o"]
	}
	base, other := formulas("select t.a + 1 from t where b > 1"), formulas("select q.a+1 from t q where b > 2")
	if base["x"] != other["x"] || base[""] == other[""] {
		t.Errorf("only the condition changed: %v, %v", base, other)
	}
}

func TestFolderNames(t *testing.T) {
	for uri, want := range map[string]string{
		"hdfs://nn:9000/in/Shop/":       "hdfs:/in/Shop",
		"/in//shop/${do_date}/*":        "hdfs:/in/shop",
		"/in/shop/dt=1/hr=2/part-00000": "hdfs:/in/shop",
		"/in/shop/20240501":             "hdfs:/in/shop",
		"/in/shop/7":                    "hdfs:/in/shop/7",
		"/in/${table}":                  "hdfs:/in/${table}",
		"/in/${candidate}":              "hdfs:/in/${candidate}",
		"${root}/in":                    "hdfs:${root}/in",
		"file:///tmp/x":                 "file:/tmp/x",
		"s3a://bucket":                  "s3://bucket",
		"oss://id:se/cret@bucket/k":     "oss://bucket/k",
		"data/x.csv":                    "hdfs:./data/x.csv",
	} {
		if got, _ := folderName(uri, false); got.String() != want {
			t.Errorf("folderName(%q) = %q, want %q", uri, got, want)
		}
	}
}

func TestTransferOfATableThatIsOnlyPartlyKnown(t *testing.T) {
	write := func(columns ...string) unitFunc {
		return func(s *Session) {
			Script{Dialect: "hive", Text: "insert into ads.t select id from ods.t"}.Trace(s)
			s.Write(Write{From: s.Read(Dataset{Name: "ads.t"}), To: Dataset{Connection: shop, Name: "o"}, Columns: columns})
		}
	}
	const load, gap = "ods.t > ads.t: id>id", "! unknown_schema ads.t"
	expect(t, transfer(Options{}, "", write("k")), load, gap, "ads.t > mysql:shop.o: id>k")
	expect(t, transfer(Options{}, "", write("k", "more")), load, gap, "ads.t > mysql:shop.o: id>k *>*")
}
