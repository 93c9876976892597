package live

import (
	"net/url"
	"regexp"
	"strings"
	"sync"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/catalog"
)

var (
	tableOptions = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\n\) ENGINE=(\w+)`) })
	unionOption  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(" UNION=\\((`.*`)\\)") })
	unionMember  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?:`[^`]*`\\.?)+") })
	// It leaves out the login.
	connectionOption = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(` CONNECTION='mysql://(?:[^']*@)?([^'@]*)'`) })
)

// withRemoteRows gives a table, with what its engine says of rows that are kept in other tables.
func withRemoteRows(o catalog.Object, name, text string) catalog.Object {
	o.SQL = text + ";\n"
	at := tableOptions().FindStringSubmatchIndex(text)
	if at == nil {
		return o
	}
	columns, engine, options := text[:at[0]]+"\n)", strings.ToUpper(text[at[2]:at[3]]), text[at[1]:]
	switch engine {
	case "MRG_MYISAM":
		if union := unionOption().FindStringSubmatch(options); union != nil {
			for _, member := range unionMember().FindAllString(union[1], -1) {
				o.SQL += "INSERT INTO " + backticked(name) + "\n  /* it merges the rows of this table */\n  SELECT * FROM " + member + ";\n"
			}
		}
	case "FEDERATED", "CONNECT", "SPIDER":
		o.SQL = columns + ";\n" // its options may hold a login
		if target := federatedTarget(options); engine == "FEDERATED" && target != nil {
			o.SQL = columns + " WITH " + optionList(target, escapedString) + ";\n"
		} else {
			o.Gaps = []graph.Gap{unsupported(name, "the "+engine+" table "+name+" gets its rows from a place that is not traced")}
		}
	}
	return o
}

func federatedTarget(options string) map[string]string {
	connection := connectionOption().FindStringSubmatch(options)
	if connection == nil {
		return nil
	}
	remote, err := url.Parse("//" + connection[1])
	if err != nil {
		return nil
	}
	database, table, both := strings.Cut(strings.TrimPrefix(remote.Path, "/"), "/")
	if !both {
		return nil
	}
	return map[string]string{"connector": "mysql", "host": remote.Host, "database": database, "table": table}
}
