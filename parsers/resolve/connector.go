package resolve

import (
	"cmp"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/engine/connection"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// options are those of a table or catalog. A later one overrides an earlier.
type options []sql.Option

// get gives the value of the first of the keys that is set, also under the connector. prefix of old Flink jobs.
func (o options) get(keys ...string) string {
	for _, key := range keys {
		for _, option := range slices.Backward(o) {
			if strings.TrimPrefix(option.Key, "connector.") == key {
				return option.Value
			}
		}
	}
	return ""
}

func (o options) host(hostKeys ...string) string {
	host, _, _ := strings.Cut(strings.NewReplacer(";", ",", "http://", "", "https://", "").Replace(o.get(hostKeys...)), ",")
	if port := o.get("port"); host != "" && port != "" {
		host += ":" + port
	}
	return host[strings.LastIndexByte(host, '@')+1:]
}

// connector names the kind of system that a table only stands for, or gives "" for a table that is its own dataset.
func connectorOf(provider string, o options) string {
	if name := o.get("connector"); name != "" {
		return strings.ToLower(name)
	}
	if i := slices.IndexFunc(o, func(option sql.Option) bool { return option.Key == "connector.type" }); i >= 0 {
		return strings.ToLower(o[i].Value)
	}
	for _, name := range []string{"jdbc", "hbase", "kafka", "elasticsearch", "mongo", "doris", "starrocks", "mysql", "postgresql"} {
		if provider != "" && strings.Contains(provider, name) {
			return name
		}
	}
	return ""
}

// datasetsBehind gives the datasets that a connector's options name.
func datasetsBehind(connector, ownName string, o options) []Dataset {
	one := func(at Connection, name string) []Dataset {
		if name == "" || strings.Contains(strings.ToLower(name), "select ") { // a query in place of a table
			return nil
		}
		return []Dataset{{Connection: at, Name: name}}
	}
	family, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(connector, "upsert-"), "read_"), "-")
	if strings.Contains(family, "postgres") {
		family = "postgres"
	}
	switch {
	case family == "print" || family == "blackhole" || family == "datagen" || family == "faker":
		return nil // whatever options LIKE has left them
	case family == "kafka" || family == "pulsar":
		at := Connection{System: family, Host: o.host("properties.bootstrap.servers", "kafka.bootstrap.servers", "kafka_broker_list", "bootstrapservers")}
		var topics []Dataset
		for topic := range strings.FieldsFuncSeq(o.get("topic", "topics", "kafka.topic", "subscribe", "kafka_topic", "kafka_topic_list"), isListSeparator) {
			topics = append(topics, one(at, topic)...)
		}
		return append(topics, one(at, o.get("topic-pattern"))...)
	case strings.HasSuffix(connector, "-cdc") && family != "mongodb":
		at := Connection{System: cmp.Or(connection.Product(family).System, family), Host: o.host("hostname")}
		at.Schema = o.get("schema-name")
		var tables []Dataset
		for _, at.Database = range alternatives(o.get("database-name")) {
			for _, name := range alternatives(o.get("table-name")) {
				tables = append(tables, one(at, name)...)
			}
		}
		return tables
	case family == "doris" || family == "starrocks":
		at := Connection{System: family, Database: o.get("database-name")}
		return one(at, o.get("table.identifier", "doris.table.identifier", "starrocks.table.identifier", "table-name"))
	case family == "hbase":
		name := strings.TrimPrefix(o.get("table-name", "hbase.table.name"), "default:")
		return one(Connection{System: family}, strings.Replace(name, ":", ".", 1))
	case strings.HasPrefix(family, "elasticsearch"):
		return one(Connection{System: "elasticsearch"}, o.get("index", "es.resource"))
	case strings.HasPrefix(family, "mongo"):
		return one(Connection{System: "mongodb", Database: o.get("database")}, o.get("collection"))
	case o.get("hive_sync.table") != "":
		return one(Connection{Database: o.get("hive_sync.db")}, o.get("hive_sync.table"))
	case o.get("catalog-table", "catalog-database") != "":
		return one(Connection{Database: o.get("catalog-database")}, cmp.Or(o.get("catalog-table"), ownName))
	case family == "odps" || family == "maxcompute":
		return one(Connection{Database: o.get("project")}, o.get("tablename", "table-name"))
	case o.get("path") != "":
		return []Dataset{{Path: o.get("path")}}
	}
	name := o.get("table-name", "dbtable", "tablename", "table", "hive.sql.table")
	if info, ok := connection.ParseJDBC(o.get("url", "hive.sql.jdbc.url", "jdbc_uri")); ok {
		at := connectionOf(info)
		at.Database = cmp.Or(o.get("database-name"), at.Database)
		return one(at, name)
	}
	// A URL that is still a variable: the driver may tell the system.
	system := family
	for _, hint := range catalogHints {
		if strings.Contains(o.get("driver"), hint.word) {
			system = hint.system
		}
	}
	return one(Connection{System: system, Host: o.host("host"), Database: o.get("database-name", "database", "dbname", "db"), Schema: o.get("schema")}, name)
}

func isListSeparator(r rune) bool { return r == ';' || r == ',' || r == ' ' }

// alternatives splits the regex (a|b) into its names. Any other regex stays one dataset.
func alternatives(pattern string) []string {
	inner := strings.TrimSuffix(strings.TrimPrefix(pattern, "("), ")")
	if strings.ContainsAny(inner, "()") {
		return []string{pattern}
	}
	return strings.Split(inner, "|")
}

func connectionOf(info connection.Info) Connection {
	return Connection{System: info.System, Host: info.Host, Database: info.Database, Schema: info.Schema}
}

// storesItsOwn reports whether a connector's tables are a catalog's real tables.
func storesItsOwn(connector string) bool {
	switch connector {
	case "", "hive", "paimon", "iceberg", "hudi", "fluss", "delta":
		return true
	}
	return false
}

// connect turns a table into a local name for the datasets behind its connector, if it has one.
func (t *tracer) connect(def *table, create *sql.CreateTable, p place) {
	o := options(def.options)
	connector := connectorOf(create.Provider, o)
	if connector == "" && p.local { // as Blink wrote it
		connector = connectorOf(o.get("type"), nil)
	}
	if connector == "" && create.Temporary && def.Location != "" {
		// The name goes with the script, but the files stay.
		connector, o = "filesystem", options{{Key: "path", Value: def.Location}}
	}
	if connector == "" || storesItsOwn(connector) && !p.local && !create.Temporary {
		return
	}
	datasets := datasetsBehind(connector, create.Name[len(create.Name)-1], o)
	switch {
	case len(datasets) > 0:
	case p.local && !storesItsOwn(connector) && connector != "jdbc": // datagen, print, and connectors that are not known
		def.Name, def.external = p.localKey(), true
		return
	default:
		if !storesItsOwn(connector) && connector != t.System {
			t.warnLocally(p.written, create.Span, "the "+connector+" data behind "+p.written+" is not traced")
		}
		return
	}
	def.external, def.Location = true, ""
	for i, dataset := range datasets {
		found := t.session.dataset(dataset)
		t.checkDataset(found.Name, create.Span)
		own := def
		if i > 0 {
			own = &table{traits: traits{external: true}}
			def.twins = append(def.twins, own)
		}
		own.Name, own.Kind, own.Hosts = found.Name, found.Kind, nil
		if dataset.Host != "" && dataset.System != "" {
			own.Hosts = []string{dataset.Host}
		}
		// Which table a folder holds is known only once all DDL has been read.
		def.Derived = def.Derived || dataset.Path != ""
	}
}

// remoteTable gives the datasets that a function such as mysql(...) names.
func (t *tracer) remoteTable(o options, at sql.Span) *tableRef {
	datasets := datasetsBehind(o.get("connector"), "", o)
	if len(datasets) == 0 {
		t.warn(graph.GapUnsupported, o.get("connector"), at, "the tables that "+o.get("connector")+" stands for are not traced")
		def := unknownTable("@" + o.get("connector"))
		def.temporary = &temporary{}
		return t.newRef(def.Name, def)
	}
	def := t.session.dataset(datasets[0]).clone()
	for _, dataset := range datasets[1:] {
		def.twins = append(slices.Clip(def.twins), t.session.dataset(dataset))
	}
	t.checkDataset(def.Name, at)
	return t.ref(def.Name, def)
}

// checkBorrowed reports a local name that the job leaves to others to declare, if they lead it to different datasets.
func (t *tracer) checkBorrowed(ref *tableRef, name sql.Name, at sql.Span) {
	s, key := t.session, t.qualify(name).localKey()
	if e := s.entry(key); e != nil && s.own[key] == nil && t.temporaries[ref.written] == nil &&
		slices.ContainsFunc(e.creations, func(d *declaration) bool {
			return s.catalog.tableOf(d).Name != s.catalog.tableOf(e.creations[0]).Name
		}) {
		t.warn(graph.GapUnknownSchema, ref.written, at,
			ref.written+" is not declared in this job, and others lead it to different datasets; "+ref.Name+" is taken", ref.Name)
	}
}

// reconnected gives a local name after some of its connector's options have changed, by ALTER TABLE or by a hint.
func (t *tracer) reconnected(def *table, written string, changed []sql.Option, at sql.Span) *table {
	if !def.external || len(changed) == 0 {
		return def
	}
	def = def.clone()
	def.options, def.twins = slices.Concat(def.options, changed), nil
	name := sql.ParseName(written)
	t.connect(def, &sql.CreateTable{Span: at, Name: name, Temporary: true}, t.locate(name))
	return def
}

func (t *tracer) withOptions(ref *tableRef, hinted []sql.Option, at sql.Span) *tableRef {
	if def := t.reconnected(ref.table, ref.written, hinted, at); def != ref.table && def.Name != ref.Name {
		return t.newRef(ref.written, def)
	}
	return ref
}

// createCatalog follows CREATE CATALOG.
func (t *tracer) createCatalog(create *sql.CreateCatalog) {
	o := options(create.Options)
	def := catalog{inMemory: o.get("type") == "generic_in_memory"}
	if info, ok := connection.ParseJDBC(o.get("base-url", "jdbc_url", "jdbc_uri")); ok {
		def.Connection = connectionOf(info)
	} else if kind := o.get("type"); kind == "doris" || kind == "starrocks" || kind == "fluss" || kind == "jdbc" {
		def.System = kind
	}
	def.Database = lowerName(cmp.Or(o.get("default-database"), def.Database))
	if t.session.catalogs == nil {
		t.session.catalogs = make(map[string]catalog)
	}
	t.session.catalogs[create.Name] = def
	catalogShelf.Offer(t.session, create.Name, def)
	clear(t.places)
}

// asSeen gives what a local name reveals of its dataset. Only a topic has no better account of its columns.
func (def *table) asSeen() graph.Table {
	seen := graph.Table{Name: def.Name, Kind: def.Kind, Hosts: def.Hosts}
	if def.Kind == graph.Topic {
		seen.Comment, seen.Derived = def.Comment, true
		for _, c := range def.Columns {
			if _, computed := def.computed[c.Name]; !computed {
				seen.Columns = append(seen.Columns, c)
			}
		}
	}
	return seen
}
