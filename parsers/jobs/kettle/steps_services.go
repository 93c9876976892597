package kettle

import (
	"cmp"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/engine/connection"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/transfer"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

func (v *visit) topic(name string) resolve.Dataset {
	return transfer.Table(connection.Info{System: "kafka", Host: transfer.FirstHost(v.setting("directBootstrapServers"))}, v.expand(name))
}

func kafkaOutput(v *visit) {
	written := v.rows
	written.Fields, written.Open = nil, nil
	written.add("key", v.of(v.get("keyField")))
	written.add("message", v.of(v.get("messageField")))
	name := v.get("topic")
	if v.is("topicInField") || name == "" {
		name = variableFor(cmp.Or(v.get("topicField"), "topic"))
	}
	v.write(v.topic(name), written)
}

// kafkaInput hands the records of its topics to another transformation, and gives the rows of one step of it.
func kafkaInput(v *visit) {
	var topics []string
	for _, name := range v.texts("topic") {
		topics = union(topics, v.session.Read(v.topic(name)).Reads)
	}
	v.readFiles(wholes(topics), v.texts("OutputField"))
	if v.find("OutputField") == nil {
		v.Open = nil
		for _, part := range []string{"key", "message", "topic", "partition", "offset", "timestamp"} {
			v.add(cmp.Or(v.get(part+"Field/outputName"), part), columnIn(wholes(topics), part))
		}
	}
	v.runCallee(v.get("SUB_STEP", "subStep"))
}

func (v *visit) collection() resolve.Dataset {
	return v.database.table("", cmp.Or(v.setting("collection", "mongo_collection"), "${collection}"))
}

func mongoInput(v *visit) {
	v.rows = rows{}
	collection := wholes(v.session.Read(v.collection()).Reads)
	v.Reads = tablesOf(collection)
	if v.get("output_json") != "N" || v.find("mongo_fields/mongo_field") == nil {
		v.readFiles(collection, v.texts("json_field_name"))
	}
	for field := range v.all("mongo_fields/mongo_field") {
		name := cmp.Or(topField(field.get("field_path")), field.get("field_name"))
		v.add(field.get("field_name"), columnIn(collection, name))
	}
	for _, name := range transfer.QueriedFields(v.setting("json_query")) {
		v.shape(graph.Filter, columnIn(collection, name))
	}
}

// topField gives the first name of a path into a document, such as $.address.city.
func topField(path string) string {
	return append(strings.FieldsFunc(path, func(r rune) bool { return r == '$' || r == '.' || r == '[' }), "")[0]
}

func mongoOutput(v *visit) {
	written := v.rows
	if v.find("mongo_fields/mongo_field") != nil {
		written.Fields, written.Open = nil, nil
	}
	for field := range v.all("mongo_fields/mongo_field") {
		from := v.expand(field.get("incoming_field_name"))
		name := cmp.Or(topField(v.expand(field.get("mongo_doc_path"))), from)
		written.set(name, mergeSources(written.listed(name), v.of(from)))
	}
	v.write(v.collection(), written)
}
