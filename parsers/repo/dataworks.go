package repo

import (
	"maps"
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/riverhead-lineage/riverhead/parsers"
)

// A nodeSpec is what DataWorks keeps of a node in NAME.spec.json, beside its code.
type nodeSpec struct {
	path    string
	dialect string
	call    parsers.Call
}

// specOf finds the node that a file is the code of. The given variables outrank its parameters.
func specOf(files view, file parsers.File, given map[string]string) nodeSpec {
	spec := nodeSpec{call: parsers.Call{Vars: given}}
	name := strings.TrimSuffix(file.Path, path.Ext(file.Path)) + specSuffix
	if !files.has(name) {
		return spec
	}
	found, ok := files.at(name)
	if !ok {
		return spec
	}
	script := gjson.Get(found.Text, "spec.nodes.0.script")
	spec.path, spec.dialect, spec.call.Vars = found.Path, dialectOfNode(script.Get("runtime.command").Str), map[string]string{}
	for _, parameter := range script.Get("parameters").Array() {
		name, value := parameter.Get("name").String(), parameter.Get("value").String()
		if strings.HasPrefix(value, "$") { // $bizdate, ${yyyymmdd} or $[yyyymmdd-1]
			value = "${date}"
		}
		if name == "-" || name == "" || '0' <= name[0] && name[0] <= '9' {
			spec.call.Args = append(spec.call.Args, strings.Fields(value)...)
		} else {
			spec.call.Vars[name] = value
		}
	}
	maps.Copy(spec.call.Vars, given)
	return spec
}

const specSuffix = ".spec.json"

func dialectOfNode(command string) string {
	for word := range strings.SplitSeq(strings.ToLower(command), "_") {
		switch word {
		case "odps", "hive", "spark", "flink", "trino", "presto", "mysql", "starrocks", "doris", "oracle":
			return word
		case "hologres", "postgresql":
			return "postgres"
		}
	}
	return ""
}
