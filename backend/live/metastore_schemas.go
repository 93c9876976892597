package live

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// Spark and Flink keep their tables' columns in parameters, and often give Hive none, or a placeholder.

// numbered gives the parameters whose keys are a prefix and a number, in order.
func (t *hiveTable) numbered(prefix string) (values []string) {
	for {
		value, found := t.parameters[prefix+strconv.Itoa(len(values))]
		if !found {
			return values
		}
		values = append(values, value)
	}
}

func (t *hiveTable) takeSparkSchema() {
	const key = "spark.sql.sources.schema"
	schema := cmp.Or(t.parameters[key], strings.Join(t.numbered(key+".part."), ""))
	if isSparks := schema != "" || t.parameters["spark.sql.sources.provider"] != ""; isSparks && slices.Equal(t.columns, []column{{name: "col", kind: "array<string>"}}) {
		t.columns = nil
	}
	// Hive does not keep Spark's copy up to date, so that counts only where Hive has no columns.
	if len(t.columns) > 0 || !gjson.Valid(schema) {
		return
	}
	keys := t.numbered(key + ".partCol.")
	partition := make([]column, len(keys))
	for _, field := range gjson.Get(schema, "fields").Array() {
		c := column{name: field.Get("name").Str, kind: sparkType(field.Get("type")), comment: field.Get("metadata.comment").Str}
		if at := slices.Index(keys, c.name); at >= 0 {
			partition[at] = c
		} else {
			t.columns = append(t.columns, c)
		}
	}
	if len(keys) > 0 && !slices.Contains(partition, column{}) {
		t.partition = partition
	}
}

var sparkTypes = map[string]string{"integer": "int", "long": "bigint", "short": "smallint", "byte": "tinyint"}

func sparkType(kind gjson.Result) string {
	switch kind.Get("type").Str {
	case "array":
		return "array<" + sparkType(kind.Get("elementType")) + ">"
	case "map":
		return "map<" + sparkType(kind.Get("keyType")) + "," + sparkType(kind.Get("valueType")) + ">"
	case "struct":
		return "struct<" + joined(kind.Get("fields").Array(), ",", func(f gjson.Result) string { return f.Get("name").Str + ":" + sparkType(f.Get("type")) }) + ">"
	case "udt":
		return sparkType(kind.Get("sqlType"))
	}
	return cmp.Or(sparkTypes[kind.Str], kind.Str)
}

func (t *hiveTable) takeFlinkSchema() {
	if len(t.columns) > 0 {
		return
	}
	for i := 0; ; i++ {
		key := "flink.schema." + strconv.Itoa(i)
		name := t.parameters[key+".name"]
		if name == "" {
			return
		}
		kind, _, _ := strings.Cut(t.parameters[key+".data-type"], " NOT NULL")
		if strings.Contains(kind, "<") { // the fields of a ROW are not spelt as Hive's
			kind = ""
		}
		t.columns = append(t.columns, column{name: name, kind: strings.ToLower(kind), comment: t.parameters[key+".comment"]})
	}
}
