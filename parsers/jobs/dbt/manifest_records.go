package dbt

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/lang/jinja"
)

// A record is what is kept of a node, source, exposure or macro of a manifest.
type record struct {
	id         string
	Type       string `json:"resource_type"`
	Name       string `json:"name"`
	Package    string `json:"package_name"`
	SourceName string `json:"source_name"`
	Database   string `json:"database"`
	Schema     string `json:"schema"`
	Alias      string `json:"alias"`
	Identifier string `json:"identifier"`
	Relation   string `json:"relation_name"`
	Language   string `json:"language"`
	File       string `json:"original_file_path"`
	Code       string `json:"raw_code"`
	OldCode    string `json:"raw_sql"`
	Macro      string `json:"macro_sql"`
	Compiled   string `json:"compiled_code"`
	OldSQL     string `json:"compiled_sql"`
	Attached   string `json:"attached_node"`
	Version    any    `json:"version"`
	Latest     any    `json:"latest_version"`
	Tags       any    `json:"tags"`
	Meta       any    `json:"meta"`
	SourceMeta any    `json:"source_meta"`
	Owner      any    `json:"owner"`
	Model      any    `json:"model"`
	Given      any    `json:"given"`
	Expect     any    `json:"expect"`
	Config     struct {
		Group        any            `json:"group"`
		Materialized string         `json:"materialized"`
		Database     string         `json:"database"`
		Schema       string         `json:"schema"`
		Delimiter    string         `json:"delimiter"`
		HardDeletes  string         `json:"hard_deletes"`
		Header       string         `json:"sql_header"`
		Where        string         `json:"where"`
		MetaColumns  map[string]any `json:"snapshot_meta_column_names"`
		ColumnTypes  map[string]any `json:"column_types"`
		Meta         map[string]any `json:"meta"`
		PreHook      any            `json:"pre-hook"`
		PostHook     any            `json:"post-hook"`
	} `json:"config"`
	Test *struct {
		Arguments map[string]any `json:"kwargs"`
	} `json:"test_metadata"`
	Columns   documentedColumns         `json:"columns"`
	External  struct{ Location string } `json:"external"`
	DependsOn struct {
		Nodes  []string `json:"nodes"`
		Macros []string `json:"macros"`
	} `json:"depends_on"`
}

// documentedColumns keeps the names, types and tags of a node's columns in their order, as a properties file lists them.
type documentedColumns []jinja.Value

// UnmarshalJSON implements json.Unmarshaler.
func (c *documentedColumns) UnmarshalJSON(data []byte) error {
	d := json.NewDecoder(strings.NewReader(string(data)))
	return eachMember(d, func(name string) error {
		var column struct {
			Type               string `json:"data_type"`
			Tags, Meta, Config any
		}
		err := d.Decode(&column)
		*c = append(*c, jinja.Dict("name", jinja.Str(name), "data_type", jinja.Str(column.Type),
			"tags", jinja.FromJSON(column.Tags), "meta", jinja.FromJSON(column.Meta), "config", jinja.FromJSON(column.Config)))
		return err
	})
}

// eachMember walks an object or null. visit must read the value.
func eachMember(d *json.Decoder, visit func(key string) error) error {
	if start, err := d.Token(); err != nil || start == nil {
		return err
	} else if start != json.Delim('{') {
		return errors.New("an object was expected")
	}
	for d.More() {
		key, err := d.Token()
		if err == nil {
			err = visit(fmt.Sprint(key))
		}
		if err != nil {
			return err
		}
	}
	_, err := d.Token()
	return err
}

// A manifest is what is kept of one, which is decoded a record at a time.
type manifest struct {
	Adapter string `json:"adapter_type"`
	Project string `json:"project_name"`
	records []*record
	parents map[string][]string
}

func (m *manifest) decode(from io.Reader, broken func(id string, offset int64, err error)) (offset int64, err error) {
	d := json.NewDecoder(from)
	err = eachMember(d, func(section string) error {
		switch section {
		case "metadata":
			return d.Decode(m)
		case "parent_map":
			return d.Decode(&m.parents)
		case "nodes", "sources", "exposures", "semantic_models", "macros", "groups", "unit_tests":
			return eachMember(d, func(id string) error {
				r, start := &record{id: id}, d.InputOffset()
				err := d.Decode(r)
				if _, mismatch := errors.AsType[*json.UnmarshalTypeError](err); mismatch {
					broken(id, start, err)
					return nil
				}
				if r.Test != nil {
					r.Code, r.Compiled = "", ""
				}
				m.records = append(m.records, r)
				return err
			})
		case "docs", "disabled", "child_map":
			return eachMember(d, func(string) error { return d.Decode(new(json.RawMessage)) })
		}
		return d.Decode(new(json.RawMessage))
	})
	return d.InputOffset(), err
}
