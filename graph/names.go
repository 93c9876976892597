package graph

import (
	"cmp"
	"strings"
)

// A Name is a dataset's name in its parts. Its String is the dataset's key, in a store and in every answer.
type Name struct {
	System   string // mysql, kafka, hdfs...; empty for the warehouse
	Instance string // the user's name for one server of the system. In the key it takes the place of System.
	Catalog  string // the database or project above Schema, where there are three parts
	Schema   string // or the database, where there are two
	Table    string // or the topic
	Path     string // of a folder, instead of the three above: /in/shop, //bucket/key
	Job      string // that the dataset belongs to, if its name is wholly unknown
}

// jobMark ends a wholly unknown name, before its job: ${target}@load.sql.
const jobMark = "}@"

func (n Name) String() string {
	var text strings.Builder
	text.Grow(len(n.Instance) + len(n.System) + len(n.Catalog) + len(n.Schema) + len(n.Table) + len(n.Path) + len(":.."))
	write := func(part string, separator byte) {
		if part != "" {
			text.WriteString(part)
			text.WriteByte(separator)
		}
	}
	write(cmp.Or(n.Instance, n.System), ':')
	write(n.Catalog, '.')
	write(n.Schema, '.')
	text.WriteString(n.Table)
	text.WriteString(n.Path)
	if n.Job != "" {
		text.WriteString("@" + n.Job)
	}
	return text.String()
}

// ParseName takes a key apart. An instance cannot be told from a system there, and is given as the System.
func ParseName(key string) (n Name) {
	key, n.Job = cutJob(key)
	kind := KindOf(key)
	if n.System = SystemOf(key); n.System != "" {
		key = key[len(n.System)+1:]
	}
	switch kind {
	case Folder:
		n.Path = key
	case Topic:
		n.Table = key
	default:
		key, n.Table = cutLastPart(key)
		n.Catalog, n.Schema = cutLastPart(key)
	}
	return n
}

func cutJob(key string) (name, job string) {
	if i := strings.Index(key, jobMark); i >= 0 {
		return key[:i+1], key[i+len(jobMark):]
	}
	return key, ""
}

// cutLastPart cuts at the last dot that is not inside a ${variable}.
func cutLastPart(text string) (before, last string) {
	for i, depth := len(text)-1, 0; i >= 0; i-- {
		switch {
		case text[i] == '}':
			depth++
		case text[i] == '{' && depth > 0:
			depth--
		case text[i] == '.' && depth == 0:
			return text[:i], text[i+1:]
		}
	}
	return "", text
}

// SystemOf gives the system in a dataset's name: "mysql" for mysql:shop.orders, "" for a warehouse table.
func SystemOf(name string) string {
	// The colon of ${hivevar:db}.orders belongs to a variable.
	if i := strings.IndexAny(name, ":.${/"); i > 0 && name[i] == ':' {
		return name[:i]
	}
	return ""
}

// KindOf gives the kind that a name alone implies.
func KindOf(name string) TableKind {
	switch system := SystemOf(name); {
	case system == "kafka" || system == "pulsar":
		return Topic
	case system == "file" || system == "hdfs", system != "" && strings.HasPrefix(name[len(system):], ":/"):
		return Folder
	}
	return PlainTable
}

// DatabaseOf gives the group that a dataset is listed under: "dw", "mysql:shop", or for topics and folders "kafka:".
func DatabaseOf(name string) string {
	n := ParseName(name)
	return Name{System: n.System, Schema: n.Catalog, Table: n.Schema}.String()
}

// ShortName gives a table's name without its system, database and job, in lower case. A folder has no shorter name.
// Stores index jobs by it, so a change here or in KindOf changes their format.
func ShortName(name string) string {
	if KindOf(name) == Folder {
		return name
	}
	name, _ = cutJob(name)
	return strings.ToLower(name[strings.LastIndexAny(name, ".:")+1:])
}
