package live_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/databasetest"
)

// asMySQL evens out how the two servers print types and views.
var asMySQL = strings.NewReplacer("number int(11)", "number", "int(11)", "int")

func TestMariaDB(t *testing.T) {
	server, shop := databasetest.MariaDB(t), loadSample(t, "mysql")
	t.Setenv("HOME", t.TempDir())
	server.Create(t, "shop", shop.setup())
	server.Run(t, "", "CREATE USER reader@localhost IDENTIFIED BY '"+password+"'; GRANT SELECT ON shop.* TO reader@localhost")

	t.Run("lineage", func(t *testing.T) {
		f := newFixture(t)
		f.ingest(server.URL("", "shop"))
		f.wantLineage(shop, asMySQL.Replace(f.lineage("")))
		server.Run(t, "shop", "INSERT INTO `Orders` () VALUES ()")
		f.same("up to date, with a new row and from the whole server", f.ingest(server.URL("", "")).UpToDate, true)
	})
	t.Run("names meet those of other tools", func(t *testing.T) {
		f := newFixture(t)
		f.write("import.sh", "sqoop import --connect jdbc:mysql://db1/shop --table daily --hive-import --hive-table ods.daily")
		f.ingest()
		f.ingest(server.URL("", "shop"))
		f.wantFact("etl", "mysql:shop.daily.total > ods.daily.total")
	})
	t.Run("what is hidden is a gap", func(t *testing.T) {
		f := newFixture(t)
		hidden := func() (messages []string) {
			f.ingest(server.URL(reader, "shop"))
			gaps, err := f.store.Gaps(t.Context())
			f.must(err)
			for _, gap := range gaps {
				if gap.Code == graph.GapHidden {
					messages = append(messages, strings.Split(gap.Message, ";")[0])
					f.same("doubts of MySQL's and Hive's tables", []bool{gap.Doubts(graph.Asset{Table: "mysql:crm.leads"}, false), gap.Doubts(graph.Asset{Table: "dw.sales"}, false)}, []bool{true, false})
				}
			}
			return messages
		}
		f.same("with SELECT alone", hidden(), []string{
			"the definitions of these views of shop are hidden from this user: paid",
			"this user may not list the routines of shop, so some may be missing",
			"this user may not list the triggers of shop, so some may be missing",
			"this user may not list the events of shop, so some may be missing",
		})
		server.Run(t, "", "GRANT SHOW VIEW, TRIGGER, EVENT, EXECUTE ON shop.* TO reader@localhost")
		f.same("with EXECUTE", hidden(), []string{"the definitions of these routines of shop are hidden from this user: amount_of, copy, quoted, sum_up"})
		server.Run(t, "", "/*M! GRANT SELECT ON mysql.proc TO reader@localhost */ /*!80020 GRANT SHOW_ROUTINE ON *.* TO reader@localhost */")
		f.same("with all", hidden(), []string(nil))
		f.wantLineage(shop, asMySQL.Replace(f.lineage("")))
	})
	t.Run("only the catalog is read", func(t *testing.T) {
		f, file := newFixture(t), filepath.Join(filepath.Dir(server.Socket), "statements")
		server.Run(t, "", "SET GLOBAL general_log_file = '"+file+"', GLOBAL general_log = 1")
		f.ingest(server.URL("", "shop"))
		log, err := os.ReadFile(file)
		f.must(err)
		server.Run(t, "", "SET GLOBAL general_log = 0")
		f.wantOnlyCatalog(regexp.MustCompile(`(?m)^.*\d Query\t`).Split(string(log), -1)[1:], "START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY", `^information_schema\.`)
	})
	t.Run("logins", func(t *testing.T) {
		f := newFixture(t)
		t.Setenv("HOME", f.dir)
		f.write(".my.cnf", "!includedir /etc/mysql/conf.d/\n[mysqld]\nskip-networking\nuser = mysql\n[client]\npassword = \""+password+"\"\n")
		f.ingest(server.URL("reader", "shop"))
		f.write(".my.cnf", "")
		t.Setenv("MYSQL_PWD", password)
		f.ingest(server.URL("reader", "shop"))
		f.wantRefusal(server.URL("reader:wrong-"+password, "shop"), "Access denied for user 'reader'")
	})
	t.Run("metastore", func(t *testing.T) {
		f, hive := newFixture(t), loadSample(t, "metastore")
		server.Create(t, "hive", "ALTER DATABASE hive CHARSET utf8mb4; SET sql_mode = 'ANSI_QUOTES,NO_BACKSLASH_ESCAPES';"+hive.setup())
		f.ingest(server.URL("", "hive"))
		f.wantLineage(hive, f.lineage(""))
	})
	testEitherServer(t, server)
}
