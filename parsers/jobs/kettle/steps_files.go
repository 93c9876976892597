package kettle

import (
	"cmp"
	"path"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// fileFacts are the settings that add a field about the file, or a row's number.
var fileFacts = strings.Fields(`include_field filename_field rownum_field filefield sheetfield sheetrownumfield rownumfield
	shortFileFieldName pathFieldName hiddenFieldName lastModificationTimeFieldName uriNameFieldName rootUriNameFieldName
	extensionFieldName sizeFieldName error_count_field error_fields_field error_text_field`)

// files gives the datasets that the step's own settings name. That they name none is a gap.
func (v *visit) files() []feeder {
	var names []string
	add := func(d resolve.Dataset) { names = union(names, v.session.Read(d).Reads) }
	if name := v.setting("filename", "input_location", "file_path", "file_dbf"); name != "" {
		add(fileDataset(name))
	}
	for _, spec := range v.flow.run.fileSpecs(v.step) {
		if spec.name != "" {
			add(fileOf(spec.name, spec.mask))
		}
	}
	if len(names) == 0 {
		return []feeder{v.lose(v.notTraced("", "names no file"), true)}
	}
	return wholes(names)
}

// filesNamedBy gives the datasets whose names a field holds: those that a step before it listed.
func (v *visit) filesNamedBy(field string) (files []feeder) {
	for _, source := range v.of(field) {
		if source.isLost() || graph.KindOf(source.Table) == graph.Folder && v.listings[source.Table] {
			file := whole(source.Table)
			file.loss = source.loss
			files = union(files, []feeder{file})
		}
	}
	if names := valuesIn(valuesInto(v.step), field); names != nil {
		files = nil
		for _, name := range names {
			files = union(files, wholes(v.session.Read(fileDataset(v.expand(name))).Reads))
		}
	}
	if len(files) == 0 {
		files = []feeder{v.lose(newGap(v.origin(), graph.GapUnsupported, "", "the step %q reads the files that the field %s names when it runs", v.name, field), true)}
	}
	return files
}

// readFiles adds a field for each of the names, which is that column of each of the files. With no names, the files'
// columns are not known.
func (v *visit) readFiles(files []feeder, names []string) {
	if v.Reads = union(v.Reads, tablesOf(files)); len(names) == 0 {
		v.Open, v.united = union(v.Open, files), len(v.Open) == 0
	}
	for _, name := range names {
		v.add(name, columnIn(files, name))
	}
}

func columnIn(files []feeder, name string) (sources []feeder) {
	for _, file := range files {
		sources = append(sources, file.column(name))
	}
	return sources
}

// fileInput reads files that it names, files that a field names, or a document that a field holds.
func fileInput(v *visit) {
	names := v.texts("fields/field/name")
	if v.schema != nil {
		names = v.schema
	}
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
		v.listFiles(v.filesNamedBy(v.get("filename_Field", "foldername_field")), names)
	} else {
		v.listFiles(v.files(), names)
	}
	constants("rownum_field")(v)
}

// listFiles adds fields about files, by which later steps may open them.
func (v *visit) listFiles(files []feeder, names []string) {
	for _, name := range tablesOf(files) {
		v.listings[name] = true
	}
	v.readFiles(files, names)
}

// parquetInput reads the files that a field names.
func parquetInput(v *visit) {
	files := v.filesNamedBy(v.get("filename_field"))
	if v.find("fields/field") == nil {
		v.readFiles(files, nil)
	}
	v.Reads = union(v.Reads, tablesOf(files))
	for field := range v.all("fields/field") {
		v.add(field.get("target_field", "source_field"), columnIn(files, field.get("source_field")))
	}
}

func fileOutput(v *visit) {
	if v.is("file/is_command") {
		v.lose(newGap(v.origin(), graph.GapOpaqueProgram, v.kind, "the step %q hands its rows to a command, which is not traced", v.name), true)
		return
	}
	written := v.pickOrAll("fields/field", "name", "element")
	if v.kind == "ParquetFileOutput" {
		written = v.pickOrAll("fields/field", "source_field", "target_field")
	}
	for key := range v.all("key_fields/key_field") {
		written.set(key.get("key_field_element", "key_field_name"), v.of(key.get("key_field_name")))
	}
	operation := v.get("operation_type")
	if operation != "" && operation != "writetofile" {
		formula{to: "outputValue", from: "fields/field/name"}.trace(v)
	}
	if operation != "outputvalue" && !v.is("file/servlet_output") {
		for _, name := range v.outputFiles() {
			v.write(fileDataset(name), written)
		}
	}
}

func (v *visit) outputFiles() []string {
	names := []string{v.setting("file/name", "filename", "filename_base", "output_location", "file_path")}
	if field := v.get("fileNameField", "file/filename_field"); v.is("fileNameInField") || v.is("file/filename_in_field") || names[0] == "" {
		if names = valuesIn(valuesInto(v.step), field); names == nil {
			return []string{v.expand(variableFor(cmp.Or(field, "file")))}
		}
	}
	extension := v.setting("file/extention", "file/extension", "extension", "filename_ext") //nolint:misspell // as Kettle spells it
	for i, name := range names {
		if names[i] = v.expand(name); extension != "" && path.Ext(names[i]) != "."+extension {
			names[i] += "." + extension
		}
	}
	return names
}
