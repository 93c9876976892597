package kettle

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// fileFacts are the settings that add a field about the file, or a row's number.
var fileFacts = strings.Fields(`include_field filename_field rownum_field filefield sheetfield sheetrownumfield rownumfield
	shortFileFieldName pathFieldName hiddenFieldName lastModificationTimeFieldName uriNameFieldName rootUriNameFieldName
	extensionFieldName sizeFieldName error_count_field error_fields_field error_text_field`)

// files gives the datasets that the step's own settings name.
func (v *visit) files() []string {
	var names []string
	add := func(d resolve.Dataset) { names = union(names, v.session.Read(d).Reads) }
	if name := v.setting("filename"); name != "" {
		add(fileDataset(name))
	}
	for _, spec := range v.flow.run.fileSpecs(v.step) {
		if spec.name != "" {
			add(fileOf(spec.name, spec.mask))
		}
	}
	return names
}

// filesNamedBy gives the datasets whose names a field holds: those that a step before it listed.
func (v *visit) filesNamedBy(field string) []string {
	var names []string
	for _, source := range v.of(field) {
		if isLost(source.Table) || graph.KindOf(source.Table) == graph.Folder {
			names = union(names, []string{source.Table})
		}
	}
	if value, known := onlyValue(valuesInto(v.step), field); known {
		names = v.session.Read(fileDataset(value)).Reads
	}
	if len(names) == 0 {
		names = []string{v.lose(newGap(v.origin(), graph.GapUnsupported, "", "the step %q reads the files that the field %s names when it runs", v.name, field), false)}
	}
	return names
}

// readFiles adds a field for each of the names, which is that column of each of the files.
func (v *visit) readFiles(files, names []string) {
	v.Reads = union(v.Reads, slices.DeleteFunc(slices.Clone(files), isLost))
	for _, name := range names {
		var sources []resolve.Source
		for _, file := range files {
			sources = append(sources, columnOf(file, name).Sources...)
		}
		v.add(name, sources)
	}
}

// fileInput reads files that it names, files that a field names, or a document that a field holds.
func fileInput(v *visit) {
	names := v.texts("fields/field/name")
	field := v.get("XmlField", "valueField", "YamlField", "DynamicFilenameField", "accept_field", "filename_field")
	switch {
	case v.is("IsInFields") && !v.is("IsAFile") && v.kind != "LoadFileInput":
		document := v.of(field)
		for each := range v.all("fields/field") {
			v.add(each.get("name"), through(document, graph.Transformation, field+": "+each.get("xpath", "path")))
		}
		if v.is("removeSourceField") {
			v.remove(field)
		}
	case v.is("IsInFields") || v.is("accept_filenames") || field != "" && v.kind == "CsvInput" && len(v.inputs) > 0:
		files := v.filesNamedBy(field)
		if !v.is("IsInFields") && !v.is("passing_through_fields") {
			v.Fields, v.Open = nil, nil
		}
		v.readFiles(files, names)
	default:
		v.rows = rows{}
		v.readFiles(v.files(), names)
	}
	for _, name := range v.texts(fileFacts...) {
		if v.index(name) < 0 && name != "N" && name != "Y" && v.addsFact(name) {
			v.add(name, nil)
		}
	}
}

// addsFact is false for the name of a field that is filled in but switched off.
func (v *visit) addsFact(name string) bool {
	for setting, flag := range map[string]string{"include_field": "include", "filename_field": "include_filename", "rownum_field": "rownum"} {
		if v.get(setting) == name && v.get(flag) == "N" {
			return false
		}
	}
	return true
}

// xmlStream gives the events of an XML file, in fields whose settings come in pairs: includeXField and xField.
func xmlStream(v *visit) {
	files := v.files()
	if len(v.inputs) > 0 {
		files = v.filesNamedBy(v.get("sourceFieldName", "filename"))
	}
	var names []string
	for setting := v.child; setting != nil; setting = setting.next {
		if strings.HasSuffix(setting.tag, "Field") && v.is("include"+setting.tag) {
			names = append(names, setting.get(""))
		}
	}
	v.Fields, v.Open = nil, nil
	v.readFiles(files, names)
}

func fileNames(v *visit) {
	names := strings.Fields("filename short_filename path type exists ishidden isreadable iswriteable lastmodifiedtime size extension uri rooturi")
	if v.kind == "GetSubFolders" {
		names = strings.Fields("folderName short_folderName path ishidden isreadable iswriteable lastmodifiedtime uri rooturi childrens")
	}
	if v.is("filefield") || v.is("foldername_dynamic") {
		v.readFiles(v.filesNamedBy(v.get("filename_Field", "foldername_field")), names)
	} else {
		v.readFiles(v.files(), names)
	}
	constants("rownum_field")(v)
}

func fileOutput(v *visit) {
	name := v.setting("file/name")
	if v.is("fileNameInField") || name == "" {
		name = v.expand(variableFor(cmp.Or(v.get("fileNameField"), "file")))
	} else if extension := v.setting("file/extention", "file/extension"); extension != "" && path.Ext(name) != "."+extension { //nolint:misspell // as Kettle spells it
		name += "." + extension
	}
	written := v.pickOrAll("fields/field", "name", "element")
	if v.kind == "JsonOutput" && v.get("operation_type") != "writetofile" {
		formula{to: "outputValue", from: "fields/field/name"}.trace(v)
	}
	if v.get("operation_type") != "outputvalue" {
		v.write(fileDataset(name), written)
	}
}

func (v *visit) topic(name string) resolve.Dataset {
	host, _, _ := strings.Cut(v.setting("directBootstrapServers"), ",")
	return resolve.Dataset{Connection: resolve.Connection{System: "kafka", Host: host}, Name: v.expand(name)}
}

func kafkaOutput(v *visit) {
	written := v.rows
	written.Fields, written.Open = nil, nil
	written.add("key", v.of(v.get("keyField")))
	written.add("message", v.of(v.get("messageField")))
	v.write(v.topic(v.get("topic")), written)
}

// kafkaInput hands the records of its topics to another transformation, and gives the rows of one step of it.
func kafkaInput(v *visit) {
	var topics []string
	for _, name := range v.texts("topic") {
		topics = union(topics, v.session.Read(v.topic(name)).Reads)
	}
	v.readFiles(topics, v.texts("OutputField"))
	v.runCallee(v.get("SUB_STEP"))
}

func mongoInput(v *visit) {
	place := resolve.Connection{System: "mongodb", Database: v.setting("db_name")}
	v.rows = rows{}
	v.readFiles(v.session.Read(resolve.Dataset{Connection: place, Name: v.setting("collection")}).Reads,
		v.texts("mongo_fields/mongo_field/field_name", "json_field_name"))
}
