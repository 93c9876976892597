package connection

import (
	"math/rand/v2"
	"strings"
	"testing"
)

var urls = map[string]Info{
	"jdbc:mysql://DB1:3306/shop?useSSL=false&password=a@b":     {"mysql", "db1:3306", "shop", "", "mysql"},
	" JDBC:mariadb://etl:x@db/shop ":                           {"mysql", "db", "shop", "", "mysql"},
	"jdbc:mysql:loadbalance://a:1,b:2/shop":                    {"mysql", "a:1", "shop", "", "mysql"},
	"jdbc:mysql://${HOST}:3306/${DB}":                          {"mysql", "${HOST}:3306", "${DB}", "", "mysql"},
	"jdbc:mysql://db:3306":                                     {"mysql", "db:3306", "", "", "mysql"},
	"jdbc:postgresql://pg:5432/app?currentSchema=sales,public": {"postgres", "pg:5432", "app", "sales", "postgres"},
	"jdbc:mysql://fe:9030/ods":                                 {"doris", "fe:9030", "ods", "", "doris"},
	"jdbc:postgresql:app":                                      {"postgres", "", "app", "", "postgres"},
	"jdbc:sqlserver://ms:1433;user=a@b;DatabaseName=crm":       {"sqlserver", "ms:1433", "crm", "", "sqlserver"},
	"jdbc:jtds:sqlserver://ms:1433/crm;instance=x":             {"sqlserver", "ms:1433", "crm", "", "sqlserver"},
	"jdbc:oracle:thin:@ora:1521:erp":                           {"oracle", "ora:1521", "erp", "", "oracle"},
	"jdbc:oracle:thin:scott/x@//ora:1521/erp":                  {"oracle", "ora:1521", "erp", "scott", "oracle"},
	"jdbc:oracle:oci:@erp":                                     {"oracle", "", "erp", "", "oracle"},
	"jdbc:oracle:thin:@(DESCRIPTION=(ADDRESS=(HOST = ora)(PORT=1521))(CONNECT_DATA=(SERVICE_NAME=erp)))": {"oracle", "ora:1521", "erp", "", "oracle"},
	"jdbc:hive2://zk1:2181,zk2:2181/dw;principal=hive/_HOST@REALM":                                       {"", "zk1:2181", "dw", "", "hive"},
	"jdbc:trino://tr:8080/hive/dw":                                     {"", "tr:8080", "dw", "", "trino"},
	"jdbc:odps:http://service/api?project=dw":                          {"", "service", "dw", "", "odps"},
	"jdbc:db2://ibm:50000/bank:user=a;password=b;":                     {"db2", "ibm:50000", "bank", "", "postgres"},
	"jdbc:teradata://td/DATABASE=dw,PASSWORD=b":                        {"teradata", "td", "dw", "", "teradata"},
	"||_dsc_ob10_dsc_||c:t||_dsc_ob10_dsc_||jdbc:mysql://ob:2883/shop": {"mysql", "ob:2883", "shop", "", "mysql"},
	"jdbc:impala://im:21050/dw":                                        {"", "im:21050", "dw", "", "impala"},
	"jdbc:bigquery://https://g/v2:443;ProjectId=p;DefaultDataset=d":    {"bigquery", "g", "p", "d", "bigquery"},
	"jdbc:snowflake://acct/?db=dw&schema=mart":                         {"snowflake", "acct", "dw", "mart", "snowflake"},
	"jdbc:other://h/d":                                                 {"other", "h", "d", "", ""},
}

func TestParseJDBC(t *testing.T) {
	for url, want := range urls {
		if got, ok := ParseJDBC(url); !ok || got != want {
			t.Errorf("%s: got %+v, want %+v", url, got, want)
		}
	}
	for _, url := range []string{"", "jdbc:", "jdbc:mysql", "${DB_JDBC}", "jdbc:${kind}://h/d", "http://h/d"} {
		if got, ok := ParseJDBC(url); ok {
			t.Errorf("%q: got %+v", url, got)
		}
	}
}

func TestPasswordsChangeNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, form := range []string{
		"jdbc:mysql://etl:§@h:1/d?a=b", "jdbc:mysql://h:1/d?password=§", "jdbc:oracle:thin:u/§@h:1:d",
		"jdbc:sqlserver://h:1;password=§;database=d",
	} {
		for range 200 {
			password := make([]byte, 1+random.IntN(8))
			for i := range password {
				password[i] = "ab1@:#!"[random.IntN(7)]
			}
			url := strings.Replace(form, "§", string(password), 1)
			if got, _ := ParseJDBC(url); got.Host != "h:1" || got.Database != "d" {
				t.Fatalf("%s: got %+v", url, got)
			}
		}
	}
}

func FuzzParseJDBC(f *testing.F) {
	for url := range urls {
		f.Add(url)
	}
	f.Fuzz(func(t *testing.T, url string) {
		if info, _ := ParseJDBC(url); strings.Contains(info.Host, "@") && !strings.Contains(url, "=") {
			t.Fatalf("%q: a login in %+v", url, info)
		}
	})
}

func TestLoginsAndServers(t *testing.T) {
	for _, c := range [][2]Info{
		{Server("ORACLE", "Ora:1521", "/erp").As("etl[hr]"), {"oracle", "Ora:1521", "erp", "hr", "oracle"}},
		{Server("oracle", "", "erp").As("sys as sysdba"), {"oracle", "", "erp", "sys", "oracle"}},
		{Server("teradata", "TD", "").As("dw"), {"teradata", "td", "dw", "", "teradata"}},
		{Server("MYSQL", "fe:9030", "ods").As("root"), {"doris", "fe:9030", "ods", "", "doris"}},
		{Server("MSSQLNATIVE", "${HOST}", "crm"), {"sqlserver", "${HOST}", "crm", "", "sqlserver"}},
	} {
		if c[0] != c[1] {
			t.Errorf("got %+v, want %+v", c[0], c[1])
		}
	}
}
