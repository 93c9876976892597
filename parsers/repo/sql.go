package repo

import (
	"regexp"
	"strings"
	"sync"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/lang/jinja"
	"github.com/riverhead-lineage/riverhead/parsers/lang/shell"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

var sqlFormat = parsers.Format{
	Name: "sql",
	Claims: func(file parsers.File) bool {
		class := classOf(file.Path)
		return class == sqlFile || class == anyFile && !strings.HasPrefix(file.Text, "#!") && !strings.HasPrefix(file.Text, "<?xml") &&
			statementStart().MatchString(sniffed(file.Text)) || StartsAsSQL(file.Path, file.Text)
	},
	Read: func(job parsers.Builder, file parsers.File, call parsers.Call) {
		readSQL(job, file, call, "")
	},
}

func readSQL(job parsers.Builder, file parsers.File, call parsers.Call, dialect string) {
	script, target := scriptOf(file, call, dialect), ""
	if b, ok := job.(*builder); ok {
		target = targetOf(b.targets, file.Path)
	}
	variants, rendered := jinja.RenderSQL(job, file, call.Vars)
	for _, text := range variants {
		variant := script
		variant.Text = filling(text.Text, target)
		variant.Locate(text.Lines())
		job.Add(variant)
	}
	if !rendered && !shell.ReadWithIncludes(job, file, call, script.Dialect) {
		script.Text = filling(script.Text, target)
		job.Add(script)
	}
}

// notesFormat reads a file that mixes commands, SQL and prose.
var notesFormat = parsers.Format{
	Name: "shell",
	Read: func(job parsers.Builder, file parsers.File, call parsers.Call) {
		commands, rest := file, file
		commands.Text, rest.Text = shell.Separate(file.Text)
		shell.Format.Read(job, commands, call)
		if statementStart().MatchString(rest.Text) {
			job.Add(scriptOf(rest, call, ""))
		}
	},
}

func scriptOf(file parsers.File, call parsers.Call, dialect string) resolve.Script {
	return resolve.Script{Origin: resolve.Origin{File: file.Path, Line: max(file.Line, 1)}, Text: file.Text, Dialect: dialect, Vars: call.Vars}
}

// embeddedFormat reports SQL that moves data from inside a program or a document, which nothing here can follow.
var embeddedFormat = parsers.Format{
	Name: "code",
	Claims: func(file parsers.File) bool {
		// Hadoop's settings quote SQL in their descriptions.
		return classOf(file.Path) != dataFile && !strings.HasSuffix(file.Path, "-site.xml") && findWrite(file.Text) >= 0
	},
	Read: func(job parsers.Builder, file parsers.File, _ parsers.Call) {
		at := max(findWrite(file.Text), 0)
		job.Gap(graph.Gap{
			File: file.Path, Line: 1 + strings.Count(file.Text[:at], "\n"), Severity: graph.Warning,
			Code: graph.GapOpaqueProgram, Subject: file.Path, Mentions: graph.MentionsOf(file.Text),
			Message: "this fills a table, but in a kind of file that is not read; its lineage is missing",
		})
	},
}

var writeStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:insert\s+overwrite\s+(?:table|local|directory|\S+\s+(?:partition|select))\b|` +
		`insert\s+into\s+[^;]{1,600}?\b(?:select|values)\b|merge\s+into\s+[^;]{1,200}?\busing\b|` +
		`create\s+(?:or\s+replace\s+)?(?:table|view)\s[^;(]{1,200}?\bas[\s("'+\\]+(?:select|with)\b)`)
})

// findWrite gives the offset of the first statement, Spark call or sqoop command that fills a table from others, or -1.
func findWrite(text string) int {
	// Searching for the verbs as they are typed is many times faster than a search that ignores case.
	for _, verb := range []string{"nsert ", "NSERT ", "erge into", "ERGE INTO", "reate ", "REATE "} {
		for at := 1; at < len(text); at += len(verb) {
			next := strings.Index(text[at:], verb)
			if next < 0 {
				break
			}
			at += next
			if found := writeStart().FindString(text[at-1 : min(at+1000, len(text))]); found != "" && !strings.HasSuffix(strings.ToLower(found), "values") {
				return at
			}
		}
	}
	for _, call := range []string{".saveAsTable(", ".insertInto(", "sqoop import ", "sqoop export ", "import --connect ", "export --connect "} {
		if at := strings.Index(text, call); at >= 0 {
			return at
		}
	}
	if at := strings.Index(text, "\nsink:"); at >= 0 && strings.Contains(text, "\npipeline:") { // of Flink CDC
		return at + 1
	}
	return -1
}
