// Package builtin knows which functions each engine has without being given a jar.
package builtin

import (
	"embed"
	"strings"
	"sync"
)

//go:embed names/*.txt
var lists embed.FS

// Each dialect's set is the union of some lists, and is built when it is first asked for.
var dialects = map[string]func() map[string]struct{}{
	"hive":      union("standard", "hive"),
	"spark":     union("standard", "spark"),
	"odps":      union("standard", "odps"),
	"flink":     union("standard", "flink"),
	"trino":     union("standard", "trino", "presto"),
	"mysql":     union("standard", "mysql"),
	"postgres":  union("standard", "postgres"),
	"doris":     union("standard", "doris-starrocks", "doris"),
	"starrocks": union("standard", "doris-starrocks", "starrocks"),
	"oracle":    union("standard", "oracle"),
	"sqlserver": union("standard", "sqlserver"),
}

// Has reports whether a function is built into a dialect's engine. The name is in lower case. Special forms that
// are written like calls, such as cast, count as built in, and so do table functions.
func Has(dialect, name string) bool {
	names, ok := dialects[dialect]
	if ok {
		_, ok = names()[name]
	}
	return ok
}

func union(files ...string) func() map[string]struct{} {
	return sync.OnceValue(func() map[string]struct{} {
		names := make(map[string]struct{}, 1024)
		for _, file := range files {
			list, _ := lists.ReadFile("names/" + file + ".txt") // embedded, and the tests read each one
			for name := range strings.FieldsSeq(string(list)) {
				names[name] = struct{}{}
			}
		}
		return names
	})
}
