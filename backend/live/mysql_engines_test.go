package live

import (
	"slices"
	"strings"
	"testing"

	"github.com/riverhead-lineage/riverhead/parsers/jobs/catalog"
	"github.com/riverhead-lineage/riverhead/parsers/records/recordstest"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// The tests' server has none of these engines.
func TestTablesWhoseRowsAreElsewhere(t *testing.T) {
	for options, want := range map[string]string{
		"FEDERATED DEFAULT CHARSET=latin1 CONNECTION='mysql://etl:hunter2@db3:3306/crm/leads'": "mysql:crm.leads -> mysql:shop.copy",
		"FEDERATED CONNECTION='crm_server/leads'":                                              "mysql:shop.far -> mysql:shop.copy",
		"CONNECT `CONNECTION`='DSN=crm;PWD=hunter2' `TABLE_TYPE`=ODBC":                         "mysql:shop.far -> mysql:shop.copy",
	} {
		o := withRemoteRows(catalog.Object{Dialect: "mysql", Database: "shop"}, "far", "CREATE TABLE `far` (\n  `id` int\n) ENGINE="+options)
		if strings.Contains(o.Text(), "hunter2") || strings.Contains(want, "far") != (len(o.Gaps) == 1) {
			t.Errorf("%s gave %s", options, o.Text())
		}
		o.SQL += "CREATE TABLE copy AS SELECT id FROM far"
		if got := recordstest.Tables([]*resolve.Job{{Units: []resolve.Unit{o.Script("far.sql")}}}); !slices.Equal(got, []string{want}) {
			t.Errorf("%s gave %v, want %s", options, got, want)
		}
	}
}
