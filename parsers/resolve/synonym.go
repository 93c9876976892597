package resolve

import (
	"cmp"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/engine"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// The shelves of names that lead elsewhere.
const (
	synonymShelf Shelf[synonym]  = "synonym" // by bare name
	linkShelf    Shelf[sql.Link] = "link"
)

// A synonym is another name for a table, routine or package.
type synonym struct {
	key    string // empty for a public one
	system string
	target sql.Name // complete, as far as the script that made it can tell
}

// maxSynonyms bounds a chain of them, which may be a circle.
const maxSynonyms = 16

func (t *tracer) createSynonym(s *sql.Synonym) {
	own := synonym{system: t.System, target: slices.Clone(s.Target)}
	if !s.Public {
		own.key = t.locate(s.Name).key
	}
	if len(own.target) == 1 && len(s.Name) > 1 && t.dialect.SchemaIsLogin { // it is in the synonym's schema
		own.target = sql.Name{s.Name[len(s.Name)-2], own.target[0]}
	} else if len(own.target) == 1 && t.Schema != "" && !s.Public {
		own.target = sql.Name{t.Schema, own.target[0]}
	}
	if len(own.target) == 1 && !t.naming.Schemas && t.Database != "" {
		own.target = sql.Name{t.Database, own.target[0]}
	}
	if len(own.target) == 2 && t.naming.Schemas && t.Database != "" {
		own.target = slices.Insert(own.target, 0, t.Database)
	}
	synonymShelf.Offer(t.session, s.Name[len(s.Name)-1], own)
	t.affect(s.Name)
}

// behindSynonyms gives the name that another leads to, or that name itself. A table hides a public synonym.
func (c *client) behindSynonyms(name sql.Name) sql.Name {
	if !c.language().Synonyms {
		return name
	}
	for range maxSynonyms {
		all := synonymShelf.All(c.session, name[len(name)-1])
		if len(all) == 0 || len(name) > 3 {
			break
		}
		key := c.qualify(name).key
		i := slices.IndexFunc(all, func(o Offered[synonym]) bool { return o.Value.key == key })
		if i < 0 && len(name) == 1 && c.session.find(key) == nil {
			// Scripts often leave out the schema that they run in, so one that is made with none may be meant too.
			i = slices.IndexFunc(all, func(o Offered[synonym]) bool {
				return o.Value.system == c.System && (o.Value.key == "" || graph.ParseName(o.Value.key).Schema == "")
			})
		}
		if i < 0 || slices.Equal(all[i].Value.target, name) {
			break
		}
		name = all[i].Value.target
	}
	return name
}

// throughLink gives a name on a linked server as that server's own scripts would have it, with the server's connection.
func (c *client) throughLink(name sql.Name) (sql.Name, Connection) {
	at := c.linked(name[0])
	name = name[1:]
	for len(name) > 1 && name[0] == "" {
		name = name[1:]
	}
	return name, at
}

// linked gives the connection that a database link or linked server stands for.
func (c *client) linked(server string) Connection {
	link, _ := linkShelf.Nearest(c.session, server)
	for setting := range strings.FieldsSeq(server) { // host=h dbname=d
		switch key, value, _ := strings.Cut(setting, "="); key {
		case "dbname":
			link.Database = value
		case "host":
			link.Host = value
		}
	}
	if strings.ContainsAny(server, "=/$") { // it is no name, and may hold a password
		server = ""
	}
	at := Connection{System: c.System, Host: cmp.Or(link.Host, server), Database: link.Database, Schema: link.User}
	if _, named := c.session.options.Systems[server]; named {
		at.Host = server
	}
	for _, hint := range [...][2]string{{"oracle", "oracle"}, {"oraoledb", "oracle"}, {"msdaora", "oracle"}, {"mysql", "mysql"}, {"postgres", "postgres"}, {"db2", "db2"}} {
		if strings.Contains(link.Product, hint[0]) {
			at.System = hint[1]
		}
	}
	return at
}

// connectTo makes a client one of a linked server.
func (c *client) connectTo(server string) { c.connectAs(c.linked(server)) }

func (c *client) connectAs(at Connection) {
	if at.System != c.System {
		for _, e := range engine.All {
			if e.System == at.System {
				c.dialect = e
				break
			}
		}
	}
	c.Connection, c.naming, c.places, c.searchPath, c.temporaries, c.snapshot = at, engine.NamingOf(at.System), nil, nil, nil, nil
}

// findElsewhere finds a table whose name leads to another, or nil: through synonyms and links, or to a #table that some
// caller must have made.
func (c *client) findElsewhere(name sql.Name, p place) *table {
	if language := c.language(); !language.LocalTemporaries && !language.Synonyms {
		return nil
	}
	if last := name[len(name)-1]; c.language().LocalTemporaries && (strings.HasPrefix(last, "#") || isVariable(last)) {
		def := &table{Table: graph.Table{Name: p.written, Kind: graph.PlainTable}, traits: traits{temporary: &temporary{}, borrowed: true}}
		c.keepTemporary(last, def)
		return def
	}
	target := c.behindSynonyms(name)
	if len(target) == 4 && c.language().Synonyms {
		remote := *c
		target, at := c.throughLink(target)
		remote.connectAs(at)
		_, def := remote.findTable(target)
		return def
	}
	if slices.Equal(target, name) {
		return nil
	}
	return c.session.table(c.qualify(target).key)
}

// checkFarTables reports the #tables that a statement reads and that nothing here has filled, and the tables that it
// copies from their namesakes on another server.
func (t *tracer) checkFarTables() {
	if !t.language().Synonyms {
		return
	}
	for _, ref := range t.tables {
		if ref.borrowed && ref.read && ref.temporary.isEmpty() && t.session.running == nil {
			t.warn(graph.GapUnknownSchema, ref.written, sql.Span{}, ref.written+" is not made here; what it holds is traced only for callers that make it")
		}
		for i := range t.steps {
			if target := t.steps[i].target; target.Name == ref.Name && isLinked(target.written) != isLinked(ref.written) {
				t.warn(graph.GapHostConflict, ref.Name, sql.Span{}, ref.Name+" is both here and on a linked server, and is taken for one table; "+
					"--system with the link's name tells them apart", ref.Name)
			}
		}
	}
}

func isLinked(written string) bool { return strings.Count(written, ".") == len("...") }

// linkedRows gives the rows of OPENQUERY(server, text) or dblink(connection, text).
func (t *tracer) linkedRows(e *sql.Expr) (shapes []*relation, ok bool) {
	if !isCall(e, "openquery") && !isCall(e, "dblink") || len(e.Args) < 2 {
		return nil, false
	}
	run := &sql.Execute{Text: e.Args[1], Server: dottedName(e.Args[0].Name)}
	if connection, isText := force(t.textOfExpr(e.Args[0])).(*eval.String); isCall(e, "dblink") && isText {
		run.Server = strings.ToLower(connection.Text)
	}
	return t.shapesWithFields(t.execute(run, true), nil), true
}
