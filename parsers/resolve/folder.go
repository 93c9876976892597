package resolve

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/lazy"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// folderAt gives the graph's name for a path or URI, and notes its name node.
func (s *Session) folderAt(uri string, local bool) string {
	name, host := folderName(uri, local)
	if name.Instance = s.instanceAt(host); isWhollyUnknown(name.Path) {
		name.Job = s.job.Name
	}
	key := name.String()
	if host != "" {
		s.see(graph.Table{Name: key, Kind: graph.Folder, Hosts: []string{host}})
	}
	return key
}

// folderName takes a path or URI apart, without the last segments that pick a day's files.
func folderName(uri string, local bool) (name graph.Name, nameNode string) {
	scheme, bucket, rest := "hdfs", "", sql.PlainVariables(strings.TrimSpace(uri))
	if local {
		scheme = "file"
	}
	if i := strings.IndexAny(rest, ":/$\\"); i > 1 && rest[i] == ':' {
		scheme, rest = strings.ToLower(rest[:i]), rest[i+1:]
		if after, ok := strings.CutPrefix(rest, "//"); ok {
			// The keys before an @ may hold slashes.
			if at := strings.LastIndexByte(after, '@'); at >= 0 && strings.Contains(after[:at], ":") {
				after = after[at+1:]
			}
			bucket, rest, _ = strings.Cut(after, "/")
			rest, _, _ = strings.Cut("/"+rest, "?")
		}
	}
	rest = trimPartitions(path.Clean(strings.ReplaceAll(rest, `\`, "/")))
	switch scheme {
	case "hdfs", "webhdfs", "viewfs":
		scheme, nameNode, bucket = "hdfs", bucket, ""
	case "file":
		bucket = ""
	case "s3a", "s3n":
		scheme = "s3"
	}
	switch {
	case len(rest) > 1 && rest[1] == ':' && bucket == "": // a drive of Windows
		scheme, rest = "file", "/"+rest
	case bucket != "":
		rest = "//" + bucket + strings.TrimSuffix(rest, "/")
	case strings.HasPrefix(rest, "/") || strings.HasPrefix(rest, "$") || strings.HasPrefix(rest, "../"):
	default:
		rest = "./" + rest
	}
	return graph.Name{System: scheme, Path: rest}, nameNode
}

// dateWords matches the names that scripts give to the day, or other period, that they load.
const dateWords = `(?:[\w:.]*[_:.])?(?:(?:biz|do|etl|run|cur|curr|current|data|last|pre|start|end|stat|load|log|to|yester|cyc)?` +
	`(?:date|day|month|year|hour|time)(?:time|str)?|yyyy[\w-]*|dt|ds|pt|ymd|ym|hh|mm|dd)\d*(?:_\w*)?`

var partitionSegment = sync.OnceValue(func() *regexp.Regexp {
	variable := `\$\{` + dateWords + `\}|\$` + dateWords + `|\{\{\s*` + dateWords + `\s*\}\}|%[ymdh]`
	return regexp.MustCompile(`(?i)^(?:\w+=.*|part-.*|\d{6}_\d+|\*(?:\.\w+)?|` +
		`(?:(?:19|20)\d\d(?:[-_]?\d\d){0,5}|` + variable + `)(?:[-_]|\d|\*|` + variable + `)*)$`)
})

var shortNumber = lazy.Regexp(`^\d\d?$`)

func trimPartitions(folder string) string {
	trimmed := folder
	for rest := folder; ; {
		parent, last := path.Split(rest)
		if len(parent) <= 1 {
			return trimmed
		}
		rest = parent[:len(parent)-1]
		if partitionSegment().MatchString(last) {
			trimmed = rest
		} else if !shortNumber().MatchString(last) { // the 05 of 2024/05 goes only if its year does
			return trimmed
		}
	}
}

// tableInFolder gives the table that a folder holds, or else the folder itself.
func (s *Session) tableInFolder(folder string) *table {
	if s.pass == declaring {
		return s.table(folder)
	}
	keys := s.tablesAt(folder)
	if graph.ParseName(folder).Job != "" && keys == nil {
		return s.table(folder)
	}
	// One of a table's files, or the folder of a day that is not known.
	if parent, last := path.Split(folder); keys == nil && strings.ContainsAny(last, ".*$") {
		keys = s.tablesAt(trimPartitions(strings.TrimSuffix(parent, "/")))
	}
	if keys == nil {
		return s.table(folder)
	}
	// Of several tables in one folder, the one that is called like it gives the columns.
	main := max(0, slices.IndexFunc(keys, func(key string) bool { return strings.HasSuffix(key, "."+path.Base(folder)) }))
	def := s.table(keys[main])
	if len(keys) > 1 {
		def = def.clone()
		for i, key := range keys {
			if i != main {
				def.twins = append(slices.Clip(def.twins), s.table(key))
			}
		}
	}
	return def
}

// anyTable follows a database's folder among the catalog's locations.
const anyTable = "/{table}"

func (s *Session) tablesAt(folder string) []string {
	if keys := s.tablesStoredIn(folder); keys != nil {
		return keys
	}
	if keys := s.catalog.storedLocations()[folder]; keys != nil {
		return keys
	}
	// A managed table has no LOCATION: it lives in the warehouse's folder.
	parent, name := path.Split(strings.ToLower(folder))
	if strings.ContainsAny(name, ".*") || strings.HasPrefix(folder, "file:") {
		return nil
	}
	if databases := s.tablesStoredIn(path.Dir(folder) + anyTable); len(databases) == 1 && s.find(databases[0]+"."+name) != nil {
		return []string{databases[0] + "." + name}
	}
	database, ok := strings.CutSuffix(path.Base(parent), ".db")
	if !ok {
		if database = "default"; !strings.HasSuffix(parent, "/hive/warehouse/") {
			return nil
		}
	}
	managed := graph.Name{Schema: database, Table: name}
	if system := graph.SystemOf(folder); slices.Contains(slices.Collect(maps.Values(s.options.Systems)), system) {
		managed.Instance = system
	}
	return []string{managed.String()}
}
