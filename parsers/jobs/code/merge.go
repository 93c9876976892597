package code

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/lang/program"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// mergeTarget gives a DeltaTable, which is also the rows of its table.
func (r *reader) mergeTarget(d resolve.Dataset, at eval.Origin) *frame {
	f := r.dataset(d, at)
	f.isSpare = true
	return f
}

// merge writes Delta's chain of calls as the MERGE that it is.
func (r *reader) merge(c *call) value {
	start := c.Find("merge")
	aliased, isTable := start.On.(*frame)
	if !isTable || aliased.uses[0].binding == nil {
		return nil
	}
	source := r.asFrame(start.Arg(0, "source"), c.At)
	if source == nil {
		return program.None{}
	}
	target := aliased.uses[0]
	targetAlias, sourceAlias := aliased.visible[aliased], cmp.Or(source.visible[source], source.name)
	both := &frame{clauses: clauses{isJoin: true, aliases: map[string]*frame{}, visible: map[*frame]string{target: targetAlias, aliased: targetAlias, source: sourceAlias}}}
	for f := range source.visible {
		both.visible[f] = sourceAlias
	}
	maps.Copy(both.aliases, aliased.aliases)
	maps.Copy(both.aliases, source.aliases)
	s := &step{reader: r, of: both, at: c.At}
	var actions []string
	for at := c; at != start; at = at.Parent() {
		if action := s.mergeAction(at); action != "" {
			actions = append(actions, action)
		}
	}
	slices.Reverse(actions)
	aliased.isRead = true
	query := "MERGE INTO `" + target.binding.Name + "` AS " + targetAlias + " USING " + source.name + " AS " + sourceAlias +
		" ON " + s.column(start.Arg(1, "condition"), asSQL).text + "\n" + strings.Join(actions, "\n")
	r.sendWith(spark, "", query, start.At, append(s.needs, source, &frame{binding: target.binding})...)
	r.reportUntraced(source, target.binding.Name, c.At)
	return program.None{}
}

func (s *step) mergeAction(c *call) string {
	name, test := strings.ToLower(c.Name), c.Arg(-1, "condition")
	set := s.Entries(cmp.Or(c.Arg(-1, "set", "values"), c.Arg(len(c.Args)-1)))
	if !strings.HasPrefix(name, "when") {
		name, test = strings.ToLower(c.Parent().Name)+name, c.Parent().Arg(0)
	} else if test == nil && (set == nil || len(c.Args) > 1) {
		test = c.Arg(0)
	}
	when := "WHEN MATCHED"
	if strings.Contains(name, "bysource") {
		when = "WHEN NOT MATCHED BY SOURCE"
	} else if strings.Contains(name, "insert") {
		when = "WHEN NOT MATCHED"
	}
	if test != nil && test != (program.None{}) {
		when += " AND " + s.column(test, asSQL).text
	}
	var names, values, assignments []string
	for i := 0; set != nil && i < len(set.Keys); i++ {
		names, values = append(names, quote(lastPart(s.text(set.Keys[i])))), append(values, s.column(set.Values[i], asSQL).text)
		assignments = append(assignments, names[i]+" = "+values[i])
	}
	switch inserts := strings.Contains(name, "insert"); {
	case strings.HasSuffix(name, "delete"):
		return when + " THEN DELETE"
	case !inserts && !strings.Contains(name, "update") || strings.HasSuffix(name, "execute") || strings.Count(name, "when") > 1:
		return ""
	case inserts && names != nil:
		return when + " THEN INSERT (" + strings.Join(names, ", ") + ") VALUES (" + strings.Join(values, ", ") + ")"
	case inserts:
		return when + " THEN INSERT *"
	case names != nil:
		return when + " THEN UPDATE SET " + strings.Join(assignments, ", ")
	}
	return when + " THEN UPDATE SET *"
}
