package resolve

import (
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/lazy"
)

// set follows SET.
func (c *client) set(key, value string) {
	if c.settings == nil {
		c.settings = make(map[string]string)
	}
	for _, prefix := range [...]string{"hiveconf:", "system:"} {
		key = strings.TrimPrefix(key, prefix)
	}
	if c.settings[key] = value; strings.HasPrefix(key, "odps.") {
		clear(c.places) // it may change what a name means
	}
}

// lookupVariable gives the value of ${name}. A SET in the script overrides the caller, and the caller the options.
func (c *client) lookupVariable(name string) (string, bool) {
	bare := name
	if prefix, rest, ok := strings.Cut(name, ":"); ok && !strings.ContainsAny(prefix, " (") {
		bare = rest
	}
	first, second := "hivevar:"+bare, bare
	if strings.HasPrefix(name, "hiveconf:") {
		first, second = second, first
	}
	for _, key := range [...]string{first, second} {
		if value, ok := c.settings[key]; ok {
			return value, true
		}
	}
	for _, vars := range [...]map[string]string{c.script.Vars, c.session.options.Vars} {
		for _, key := range [...]string{name, bare, strings.TrimPrefix(bare, "params.")} {
			if value, ok := vars[key]; ok {
				return value, true
			}
		}
	}
	return "", false
}

var leftVariable = lazy.Regexp(`\$\{([^{}]*)\}|\{\{\s*(.*?)\s*\}\}|(?:^|[./:_])\$([A-Za-z_]\w*)`)

// variableGaps reports the variables that are left in a dataset's name. The date of the run is not missed: it is
// another on every day, and the tables of all days are one.
func variableGaps(dataset string) (gaps []graph.Gap) {
	if strings.IndexByte(dataset, '$') < 0 && strings.IndexByte(dataset, '{') < 0 {
		return nil
	}
	for _, match := range leftVariable().FindAllStringSubmatch(dataset, -1) {
		name := strings.TrimPrefix(match[1]+match[2]+match[3], "env:")
		if name != "date" && name != "CONDITIONS" && name != "conditions" {
			gaps = append(gaps, graph.Gap{
				Code: graph.GapUnknownVariable, Subject: name, Message: "${" + name + "} has no value in " + dataset,
			})
		}
	}
	return gaps
}
