// Package schedule holds what the readers of schedulers' files have in common.
package schedule

import (
	"path"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/magiconair/properties"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// Date stands for every time that a scheduler fills in, so that the tables of all days are one.
const Date = "${date}"

// Quote writes words as a shell takes them, whatever they hold.
func Quote(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return strings.Join(quoted, " ")
}

// Opaque gives the gap about a task whose work is done by a program. The description is that of the task.
func Opaque(at resolve.Origin, program, description string) graph.Gap {
	return graph.Gap{
		File: at.File, Line: at.Line, Severity: graph.Warning, Code: graph.GapOpaqueProgram, Subject: path.Base(program),
		Message: description + " runs " + path.Base(program) + ", whose reads and writes cannot be seen",
	}
}

// Missing gives the gap about a file that a task needs.
func Missing(at resolve.Origin, name, description string) graph.Gap {
	return graph.Gap{
		File: at.File, Line: at.Line, Severity: graph.Warning, Code: graph.GapMissingFile, Subject: name,
		Message: description + " needs the file " + name + ", which was not found",
	}
}

// Properties reads a Java properties file. One that is broken is a gap.
func Properties(job parsers.Builder, file parsers.File) map[string]string {
	loader := properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}
	loaded, err := loader.LoadBytes([]byte(strings.ReplaceAll(file.Text, "\r\n", "\n")))
	if err != nil {
		job.Gap(Unreadable(file, err, "a properties file"))
		return nil
	}
	values := loaded.Map()
	for name, value := range values {
		values[name] = strings.TrimSpace(value)
	}
	return values
}

// PropertyLines gives the line on which a properties file last sets each key.
func PropertyLines(text string) map[string]int {
	lines, n := map[string]int{}, 0
	for line := range strings.Lines(text) {
		n++
		if end := strings.IndexAny(line, "=:"); end >= 0 {
			lines[strings.TrimSpace(line[:end])] = n
		}
	}
	return lines
}

var errorLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)line (\d+)`) })

// Unreadable takes only the line from an error, whose text may quote a password.
func Unreadable(file parsers.File, err error, what string) graph.Gap {
	line := 1
	if match := errorLine().FindStringSubmatch(err.Error()); match != nil {
		line, _ = strconv.Atoi(match[1])
	}
	return graph.Gap{File: file.Path, Line: max(line, 1), Severity: graph.Error, Code: graph.GapSyntax, Message: "not readable as " + what}
}
