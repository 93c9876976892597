package server

import (
	"cmp"
	"context"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/backend/access"
	"github.com/riverhead-lineage/riverhead/backend/ingest"
	"github.com/riverhead-lineage/riverhead/backend/report"
	"github.com/riverhead-lineage/riverhead/backend/udfs"
	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/engine"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// A Script is SQL to analyse. Nothing of it is stored.
type Script struct {
	SQL      string            `json:"sql"`
	Dialect  string            `json:"dialect,omitempty" doc:"Decided from the text if left out"`
	Database string            `json:"database,omitempty" doc:"For bare table names"`
	Vars     map[string]string `json:"vars,omitempty"`
}

// scriptName is the job that a Script's statements and gaps belong to.
const scriptName = "query.sql"

// reading gives the server's own reading options, under those of a request.
func (s *Server) reading(dialect, database string, vars map[string]string) (ingest.Options, error) {
	options, err := s.Reading.ForCaller(dialect, database, vars)
	if err != nil {
		return options, invalid(err)
	}
	return options, nil
}

// A ParseRequest asks for the lineage of a script.
type ParseRequest struct {
	Script
	Playground bool `json:"playground,omitempty" doc:"Add what an editor needs: sql, offset, tables, and a target named result:N for each plain query"`
	Stored     bool `json:"stored,omitempty" doc:"Take the columns of tables that the script does not declare from the store"`
}

// Parsed describes what report.ParseJSON writes.
type Parsed struct {
	Statements []ParsedStatement `json:"statements"`
	Edges      []graph.Edge      `json:"edges" doc:"What an ingest would store"`
	Gaps       []graph.Gap       `json:"gaps"`
	Dialect    string            `json:"dialect" doc:"As given, or as decided"`
	Tables     []graph.Table     `json:"tables,omitempty" doc:"Those that the script reads, writes or declares"`
}

// A ParsedStatement has tables under the names that the SQL gives them.
type ParsedStatement struct {
	resolve.Statement
	Text  string `json:"sql,omitempty" doc:"What the spans index: the statement, with variables filled in and passwords masked"`
	Start int    `json:"offset,omitempty" doc:"Where the statement starts in the script"`
}

// scriptReading gives the options for a script, with the store's tables if they are wanted.
func (s *Server) scriptReading(ctx context.Context, script Script, stored bool) (ingest.Options, error) {
	options, err := s.reading(script.Dialect, script.Database, script.Vars)
	if err != nil || !stored {
		return options, err
	}
	options.Stored = ingest.Stored(ctx, s.Store, nil)
	return options, s.Store.Ping(ctx)
}

func (s *Server) parse(ctx context.Context, in *body[ParseRequest]) (*Parsed, error) {
	request := in.Body
	options, err := s.scriptReading(ctx, request.Script, request.Stored)
	if err != nil {
		return nil, err
	}
	options.Results = request.Playground
	results, err := ingest.Parse(ctx, ingest.SQL(scriptName, request.SQL), options)
	if err != nil {
		return nil, err
	}
	return nil, send(ctx, jsonType, "", func(w io.Writer) error {
		out := report.NewParseJSON(w)
		out.Evidence, out.Fields = request.Playground, map[string]any{"dialect": options.Dialect}
		for _, result := range results {
			out.Fields["dialect"] = cmp.Or(result.Job.Dialect, options.Dialect)
			if request.Playground {
				out.Fields["tables"] = shapesOf(resolve.Outside(result).Datasets(), result.Job.Tables, options.Stored)
			}
			if err := out.Add(result); err != nil {
				return err
			}
		}
		return out.Close()
	})
}

// shapesOf gives the tables that are named or declared, each with the best shape known.
func shapesOf(names []string, declared []graph.Table, stored resolve.Stored) []graph.Table {
	tables := map[string]graph.Table{}
	for _, table := range declared {
		tables[table.Name] = table
	}
	for _, name := range names {
		table, known := tables[name]
		if !known && stored != nil {
			table, known = stored.Table(name)
		}
		if !known {
			table = graph.Table{Name: name, Kind: graph.KindOf(name)}
		}
		tables[name] = table
	}
	return first(slices.SortedFunc(maps.Values(tables), func(a, b graph.Table) int { return cmp.Compare(a.Name, b.Name) }), 0)
}

// A DialectList names the dialects, without their aliases.
type DialectList struct {
	Dialects []string `json:"dialects"`
}

func dialects(context.Context, *struct{}) (*DialectList, error) {
	return &DialectList{engine.Names()}, nil
}

// A UDFRequest asks which functions a script calls, and which jars hold them.
type UDFRequest struct {
	Script
	Registry string `json:"registry,omitempty" doc:"The text of a registry file, to use instead of the server's"`
}

func (s *Server) udfs(ctx context.Context, in *body[UDFRequest]) (*udfs.Report, error) {
	request, registry := in.Body, s.Registry
	options, err := s.reading(request.Dialect, request.Database, request.Vars)
	if err != nil {
		return nil, err
	}
	if request.Registry != "" {
		if registry, err = udfs.ReadRegistry("", strings.NewReader(request.Registry)); err != nil {
			return nil, invalid(err)
		}
	}
	options.Details = true
	results, err := ingest.Parse(ctx, ingest.SQL(scriptName, request.SQL), options)
	if err != nil {
		return nil, err
	}
	return udfs.Find(results, udfs.Context{Registry: registry, Guessed: options.Dialect == ""}), nil
}

// An AccessRequest asks whether a user may run a script.
type AccessRequest struct {
	Script
	User    string   `json:"user,omitempty"`
	Catalog string   `json:"catalog,omitempty" doc:"For names that have none"`
	Groups  []string `json:"groups,omitempty" doc:"For Trino's rules; an empty list for none"`
	Roles   []string `json:"roles,omitempty" doc:"For Trino's rules; an empty list for none"`
	Grants  string   `json:"grants,omitempty" doc:"The text of a grants file; refused if the server has its own"`
}

func (s *Server) access(_ context.Context, in *body[AccessRequest]) (*access.Decision, error) {
	request, grants := in.Body, s.Grants
	options, err := s.reading(request.Dialect, request.Database, request.Vars)
	if err != nil {
		return nil, err
	}
	if request.Grants != "" {
		if grants != nil {
			return nil, problem(http.StatusForbidden, "this server decides by its own grants; leave grants out")
		}
		if grants, err = access.ReadGrants("", strings.NewReader(request.Grants)); err != nil {
			return nil, invalid(err)
		}
	}
	return access.Check(access.Request{SQL: request.SQL, User: request.User, Catalog: request.Catalog, Groups: request.Groups, Roles: request.Roles}, options.Options, grants), nil
}
