package code

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/lang/program"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// glue follows AWS Glue's DynamicFrames, which are frames like any other.
func (r *reader) glue(c *call) value {
	if !c.Called {
		return nil
	}
	name := c.Name
	if owner := c.Parent(); owner != nil && (strings.HasPrefix(name, "from_") || name == "apply") {
		name = owner.Name + "_" + name
	}
	switch {
	case c.Name == "fromDF":
		return c.Arg(0, "dataframe")
	case strings.HasPrefix(name, "create_dynamic_frame_from_") || strings.HasPrefix(name, "create_data_frame_from_"):
		if strings.HasSuffix(name, "catalog") {
			return r.table(spark, r.glueTable(c.Arg(0, "database", "name_space"), c.Arg(1, "table_name")), c.At)
		}
		return r.rowsOf(r.glueEndpoint(c, 0), name, c.At)
	case strings.HasPrefix(name, "write_dynamic_frame_from_") || strings.HasPrefix(name, "write_data_frame_from_"):
		r.followed[c.Parent().At] = true
		if f := r.asFrame(c.Arg(0, "frame"), c.At); strings.HasSuffix(name, "catalog") {
			r.save(f, spark.table(r.glueTable(c.Arg(1, "database", "name_space"), c.Arg(2, "table_name"))), byName, c.At)
		} else {
			r.writeTo(f, r.glueEndpoint(c, 1), c.At)
		}
		return c.Arg(0, "frame")
	case c.Name == "writeFrame" && c.Find("getSink") != nil:
		r.glueSink(c.Find("getSink"), c)
		return program.None{}
	case strings.HasSuffix(name, "_apply") && len(c.Carries) > 0:
		return r.glueTransform(strings.TrimSuffix(name, "_apply"), c)
	case c.Name == "apply_mapping" && len(c.Carries) > 0:
		return r.glueTransform("ApplyMapping", &call{Args: append([]value{c.On}, c.Args...), Named: c.Named, At: c.At})
	}
	return nil
}

func (r *reader) glueTable(database, table value) string {
	return quote(r.text(database)) + "." + quote(r.text(table))
}

func (r *reader) glueEndpoint(c *call, first int) endpoint {
	o := namedOptions(c)
	r.addOptions(o, c.Arg(first+1, "connection_options"))
	if kind := r.text(c.Arg(first, "connection_type")); o["dbtable"] != nil && o["url"] == nil {
		to := r.connectedTo(productIn(kind+r.option(o, "catalog_connection", "connectionname")), o)
		return endpoint{datasets: []resolve.Dataset{to.table(r.option(o, "dbtable"))}}
	}
	return r.endpointOf(r.text(c.Arg(first, "connection_type")), o)
}

func (r *reader) glueSink(sink, write *call) {
	f := r.asFrame(write.Arg(0), write.At)
	for _, later := range slices.Backward(sink.Later) {
		if later.Name == "setCatalogInfo" {
			r.save(f, spark.table(r.glueTable(later.Arg(0, "catalogDatabase"), later.Arg(1, "catalogTableName"))), asNewTable, write.At)
			return
		}
	}
	r.writeTo(f, r.glueEndpoint(sink, 0), write.At)
}

func (r *reader) glueTransform(name string, c *call) value {
	f, isFrame := c.Arg(0, "frame", "frame1").(*frame)
	if !isFrame {
		return nil
	}
	s := &step{reader: r, of: f, at: c.At}
	switch name {
	case "ResolveChoice", "DropNullFields":
		return f
	case "SelectFields":
		return s.project(itemList(s.columns(c.Arg(1, "paths"))))
	case "DropFields":
		return s.dropping(s.columns(c.Arg(1, "paths")))
	case "RenameField":
		return s.renaming([]value{c.Arg(1, "old_name")}, []value{c.Arg(2, "new_name")})
	case "Filter":
		s.untraced = true
		return s.project("*")
	case "ApplyMapping":
		var items []column
		for _, mapping := range r.list(c.Arg(1, "mappings")) {
			parts, _ := r.Items(mapping)
			if len(parts) < 2 {
				return nil
			}
			own := s.column(parts[0], asName)
			own.alias = r.text(parts[len(parts)/2])
			items = append(items, own)
		}
		return s.project(itemList(items))
	case "Join":
		left, right := r.list(c.Arg(2, "keys1")), r.list(c.Arg(3, "keys2"))
		if other, ok := c.Arg(1, "frame2").(*frame); ok && len(left) == len(right) {
			return s.joinOn(other, left, right, "")
		}
	}
	return nil
}

// joinOn joins by pairs of columns that are given by name.
func (s *step) joinOn(other *frame, left, right []value, kind string) *frame {
	tests := make([]value, len(left))
	for i := range left {
		tests[i] = &call{Name: "==", On: &call{Name: "[]", On: s.of, Args: left[i : i+1]}, Args: []value{&call{Name: "[]", On: other, Args: right[i : i+1]}}, Called: true}
	}
	return s.join(other, s.NewList(tests...), kind)
}
