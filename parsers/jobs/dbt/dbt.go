// Package dbt reads dbt's manifest.json: one job for each model, snapshot and seed.
package dbt

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/engine/connection"
	"github.com/riverhead-lineage/riverhead/parsers/lang/shell"
	"github.com/riverhead-lineage/riverhead/parsers/records/account"
)

// Format reads a manifest, with the catalog.json beside it if there is one.
var Format = parsers.Format{Name: "dbt", Claims: claims, Read: read}

const projectFile = "dbt_project.yml"

func claims(file parsers.File) bool {
	if path.Base(file.Path) == projectFile {
		return !strings.Contains(file.Path, "dbt_packages/")
	}
	head := strings.TrimSpace(file.Text[:min(len(file.Text), 4<<10)])
	if !strings.HasPrefix(head, "{") {
		return false
	}
	if strings.Contains(head, "/dbt/manifest/") {
		return true
	}
	return path.Base(file.Path) == "manifest.json" && strings.Contains(file.Text, `"resource_type"`) && strings.Contains(file.Text, `"nodes"`)
}

type manifest struct {
	Metadata struct {
		Adapter string `json:"adapter_type"`
		Project string `json:"project_name"`
	} `json:"metadata"`
	Nodes     map[string]json.RawMessage `json:"nodes"`
	Sources   map[string]json.RawMessage `json:"sources"`
	ParentMap map[string][]string        `json:"parent_map"`
}

type node struct {
	Type       string `json:"resource_type"`
	Name       string `json:"name"`
	Database   string `json:"database"`
	Schema     string `json:"schema"`
	Alias      string `json:"alias"`
	Identifier string `json:"identifier"`
	Language   string `json:"language"`
	File       string `json:"original_file_path"`
	Code       string `json:"compiled_code"`
	OldCode    string `json:"compiled_sql"`
	Config     struct {
		Materialized string `json:"materialized"`
	} `json:"config"`
	DependsOn struct {
		Nodes []string `json:"nodes"`
	} `json:"depends_on"`
}

// A project is a manifest that has been read.
type project struct {
	path    string
	engine  connection.Info
	nodes   map[string]*node // sources too
	columns map[string][]graph.Column
}

func read(job parsers.Builder, file parsers.File, _ parsers.Call) {
	if path.Base(file.Path) == projectFile {
		askForManifest(job, file)
		return
	}
	var m manifest
	if err := json.Unmarshal([]byte(file.Text), &m); err != nil {
		job.Gap(unreadable(file, "the dbt manifest", err))
		return
	}
	p := project{path: file.Path, engine: engineOf(m.Metadata.Adapter), nodes: map[string]*node{}}
	for _, group := range []map[string]json.RawMessage{m.Nodes, m.Sources} {
		for _, id := range slices.Sorted(maps.Keys(group)) {
			n := &node{}
			if err := json.Unmarshal(group[id], n); err != nil {
				gap := unreadable(parsers.File{Path: file.Path}, "the node "+id, err)
				gap.Line += strings.Count(file.Text[:max(0, strings.Index(file.Text, string(group[id])))], "\n")
				job.Gap(gap)
				continue
			}
			if len(n.DependsOn.Nodes) == 0 {
				n.DependsOn.Nodes = m.ParentMap[id]
			}
			p.nodes[id] = n
		}
	}
	p.readCatalog(job)
	var sources account.Account
	for _, id := range slices.Sorted(maps.Keys(p.nodes)) {
		switch n := p.nodes[id]; {
		case n.Type == "source" && len(p.columns[id]) > 0:
			sources.Shapes = append(sources.Shapes, account.Shape{Dataset: p.dataset(n), Columns: p.columns[id]})
		case slices.Contains([]string{"model", "snapshot", "seed"}, n.Type) && !n.isEphemeral():
			job.Job(id).Add(p.account(id, n))
		}
	}
	if len(sources.Shapes) > 0 {
		job.Add(sources)
	}
}

// askForManifest says what to do about a project whose manifest is out of sight, as git mostly ignores it.
func askForManifest(job parsers.Builder, project parsers.File) {
	wanted := path.Join(path.Dir(project.Path), "target/manifest.json")
	if files, ok := job.(shell.Browser); ok {
		if found, ok := files.Peek(wanted, project.Path); ok && found.Path == wanted {
			return
		}
	}
	job.Gap(graph.Gap{
		File: project.Path, Line: 1, Severity: graph.Warning, Code: graph.GapMissingFile, Subject: wanted,
		Message: "the lineage of a dbt project is in its manifest: run `dbt docs generate`, then ingest " + wanted + " by name",
	})
}

func engineOf(adapter string) connection.Info {
	switch adapter {
	case "athena":
		adapter = "trino"
	case "glue", "fabricspark":
		adapter = "spark"
	case "fabric", "synapse":
		adapter = "sqlserver"
	}
	engine := connection.Product(adapter)
	if engine.System == "bigquery" {
		engine.Dialect = "spark" // for its backticks
	}
	if adapter != "" {
		engine.Dialect = cmp.Or(engine.Dialect, "postgres")
	}
	return engine
}

// readCatalog takes the columns of sources and seeds from the file that `dbt docs generate` writes. The manifest has
// only those that someone has documented.
func (p *project) readCatalog(job parsers.Builder) {
	file, ok := job.Open(path.Join(path.Dir(p.path), "catalog.json"), p.path)
	if !ok || path.Dir(file.Path) != path.Dir(p.path) {
		return
	}
	type column struct {
		Name, Type, Comment string
		Index               int
	}
	type table struct{ Columns map[string]column }
	var catalog struct{ Nodes, Sources map[string]table }
	if err := json.Unmarshal([]byte(file.Text), &catalog); err != nil {
		job.Gap(unreadable(file, "the dbt catalog", err))
		return
	}
	p.columns = map[string][]graph.Column{}
	for _, group := range []map[string]table{catalog.Nodes, catalog.Sources} {
		for id, t := range group {
			for _, c := range slices.SortedFunc(maps.Values(t.Columns), func(a, b column) int {
				return cmp.Or(cmp.Compare(a.Index, b.Index), cmp.Compare(a.Name, b.Name))
			}) {
				p.columns[id] = append(p.columns[id], graph.Column{Name: strings.ToLower(c.Name), Type: c.Type, Comment: c.Comment})
			}
		}
	}
}

func unreadable(file parsers.File, what string, err error) graph.Gap {
	gap := graph.Gap{File: file.Path, Line: 1, Severity: graph.Error, Code: graph.GapUnreadable, Message: what + " is not valid JSON"}
	offset := int64(0)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = syntax.Offset
	} else if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		offset, gap.Message = mismatch.Offset, fmt.Sprintf("%s has a value of the wrong type at %q", what, mismatch.Field)
	}
	gap.Line += strings.Count(file.Text[:min(int(offset), len(file.Text))], "\n")
	return gap
}
