package seatunnel

import (
	"cmp"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/transfer"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// A change is a transform at work on the fields of one table.
type change struct {
	*tracer
	plugin
	in, out resolve.Stream
}

// apply reports whether the transform is a known one.
func (c *change) apply() bool {
	switch c.name {
	case "fieldmapper":
		if pairs := c.Get("field_mapper").Fields(); len(pairs) > 0 {
			c.out.Fields, c.out.Open = nil, nil
			for _, pair := range pairs {
				c.set(pair.Text, c.field(pair.Key))
			}
		}
	case "filter":
		c.out = transfer.Pick(c.Session, c.at, c.out, c.Strings("include_fields", "fields")...)
		for _, name := range c.Strings("exclude_fields") {
			c.out.Fields = slices.DeleteFunc(c.out.Fields, func(f resolve.Field) bool { return strings.EqualFold(f.Name, name) })
			if len(c.out.Open) > 0 { // listed as empty, so that the table of unknown shape does not give it
				c.compute(name)
			}
		}
	case "copy":
		for _, pair := range c.Get("fields").Fields() {
			c.set(pair.Key, c.field(pair.Text))
		}
		c.set(c.First("dest_field"), c.field(c.First("src_field")))
	case "fieldrename":
		return c.rename()
	case "replace", "fieldencrypt":
		for _, name := range c.Strings("replace_fields", "replace_field", "fields") {
			c.compute(name, name)
		}
	case "split", "regexextract":
		for _, name := range c.Strings("output_fields", "fields") {
			c.compute(name, c.First("split_field", "source_field"))
		}
	case "jsonpath":
		for _, column := range c.Get("columns").Items() {
			for _, name := range column.Strings("dest_field") {
				c.compute(name, column.First("src_field"))
			}
		}
	case "embedding":
		for _, pair := range c.Get("vectorization_fields").Fields() {
			c.compute(pair.Key, cmp.Or(pair.Text, pair.First("field")))
		}
	case "llm":
		return c.ask()
	case "rowkindextractor":
		c.compute(cmp.Or(c.First("custom_field_name"), "row_kind"))
	case "metadata":
		for _, pair := range c.Get("metadata_fields").Fields() {
			c.compute(pair.Text)
		}
	case "definesinktype":
		c.Skip("columns")
	default:
		return c.name == "filterrowkind"
	}
	return true
}

// rename cannot give a prefix to the columns of a table of unknown shape.
func (c *change) rename() bool {
	if len(c.in.Open) > 0 && c.Get("prefix", "suffix", "replacements_with_regex", "specific") != nil {
		return false
	}
	for i, field := range c.out.Fields {
		c.out.Fields[i].Name = strings.ToLower(c.renamed(c.plugin, field.Name))
	}
	c.Skip("prefix", "suffix", "replacements_with_regex", "specific")
	return true
}

// ask adds a language model's answer, which is made from the listed fields or else from all.
func (c *change) ask() bool {
	from := c.Strings("inference_columns")
	if len(from) == 0 {
		if len(c.in.Open) > 0 {
			return false
		}
		for _, field := range c.in.Fields {
			from = append(from, field.Name)
		}
	}
	c.compute(cmp.Or(c.First("output_column_name"), "llm_output"), from...)
	return true
}

func (c *change) field(name string) resolve.Field {
	return transfer.FieldOf(c.Session, c.at, c.in, name)
}

func (c *change) compute(name string, from ...string) {
	fields := make([]resolve.Field, len(from))
	for i, each := range from {
		fields[i] = c.field(each)
	}
	c.set(name, transfer.Computed(name, graph.Transformation, c.name+"("+strings.Join(from, ", ")+")", fields...))
}

// set keeps the rows of a generator without fields, so that a later plugin misses none.
func (c *change) set(name string, field resolve.Field) {
	field.Name = strings.ToLower(name)
	if i := slices.IndexFunc(c.out.Fields, func(f resolve.Field) bool { return f.Name == field.Name }); i >= 0 {
		c.out.Fields[i] = field
	} else if name != "" && len(c.in.Fields)+len(c.in.Open) > 0 {
		c.out.Fields = append(c.out.Fields, field)
	}
}
