package repo

import (
	"path"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/azkaban"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/catalog"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/code"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/datax"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/dbt"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/dolphin"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/flume"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/kettle"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/oozie"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/seatunnel"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/sqoop"
	"github.com/riverhead-lineage/riverhead/parsers/lang/shell"
)

// formats are asked in this order, so those with the surest signs come first.
var formats = []*parsers.Format{
	&submodulesFormat, &kettle.Format, &oozie.Format, &dbt.Format, &azkaban.Format, &shell.Format, &dolphin.Format, &datax.Format, &seatunnel.Format, &sqoop.Format,
	&flume.Format, &code.Format, &sqlFormat, &embeddedFormat,
}

func formatNamed(name string) *parsers.Format {
	for _, format := range formats {
		if format.Name == name {
			return format
		}
	}
	return nil
}

// claim picks a file's format, or nil.
func claim(file parsers.File, named bool) *parsers.Format {
	if strings.TrimSpace(file.Text) == "" {
		return nil
	}
	class := classOf(file.Path)
	switch {
	case catalog.Format.Claims(file):
		return &catalog.Format
	case class == sqlFile && !shell.Format.Claims(file) && !mentionsClient(file.Text):
		return &sqlFormat
	case (class == sqlFile || class == anyFile) && !shell.Format.Claims(file) && shell.RunsClient(file.Text),
		(class == sqlFile || class == anyFile) && shell.Format.Claims(file) && shell.StartsAsSQL(file.Text),
		class == proseFile && named:
		return &notesFormat
	case (class == codeFile || class == dataFile) && StartsAsSQL(file.Path, file.Text):
		return &sqlFormat
	case class == codeFile && oozie.Format.Claims(file):
		return &oozie.Format
	case class != dataFile && code.Format.Claims(file):
		return &code.Format
	case class == codeFile || class == proseFile:
		if !named && embeddedFormat.Claims(file) {
			return &embeddedFormat
		}
	case class != dataFile:
		for _, format := range formats {
			if (!named || format != &embeddedFormat) && format.Claims(file) {
				return format
			}
		}
	}
	if named {
		return &sqlFormat
	}
	return nil
}

// mentionsClient is the quick test before shell.RunsClient.
func mentionsClient(text string) bool {
	// A search is quickest from a rare byte, so the flags go without the space before them.
	return strings.Contains(text, "--connect") || strings.Contains(text, "-e ") || strings.Contains(text, "-f ")
}

// Wants reports whether a file of this name could hold a job. The others need not be loaded.
func Wants(name string) bool { return classOf(name) != dataFile }

// IsProse reports whether a file of this name is a document, which runs nothing.
func IsProse(name string) bool { return classOf(name) == proseFile }

// IsProgram reports whether a file of this name is source code.
func IsProgram(name string) bool { return classOf(name) == codeFile && extension(name) != ".xml" }

// HasJobExtension reports whether a name ends as only a job or a program does.
func HasJobExtension(name string) bool {
	class := classOf(name)
	return class == sqlFile || class == jobFile || class == codeFile || extension(name) == ".sh"
}

// A class is what a file's name says about its content.
type class uint8

const (
	anyFile class = iota
	sqlFile
	jobFile // of one of the other formats, or else settings
	codeFile
	proseFile
	dataFile
)

func extension(name string) string { return strings.ToLower(path.Ext(name)) }

func classOf(name string) class {
	switch extension(name) {
	case ".sql", ".hql", ".ddl", ".dml", ".hive", ".hiveql", ".hivesql", ".sparksql", ".osql", ".odps", ".psql", ".pgsql",
		".mysql", ".fql", ".flinksql", ".tsql", ".plsql":
		return sqlFile
	case ".json", ".conf", ".config", ".cfg", ".ini", ".properties", ".yml", ".yaml", ".toml", ".job", ".flow", ".ktr", ".kjb",
		".hpl", ".hwf", ".env", ".template":
		return jobFile
	case ".py", ".java", ".scala", ".kt", ".groovy", ".go", ".rb", ".pl", ".pm", ".php", ".r", ".cs", ".js", ".ts", ".rs", ".c",
		".cpp", ".lua", ".pig", ".ipynb", ".zpln", ".xml", ".bat", ".cmd", ".ps1":
		return codeFile
	case ".md", ".markdown", ".rst", ".adoc":
		return proseFile
	case ".csv", ".tsv", ".dat", ".data", ".log", ".out", ".jsonl", ".parquet", ".orc", ".avro", ".xls", ".xlsx", ".doc", ".docx",
		".ppt", ".pptx", ".pdf", ".html", ".htm", ".css", ".less", ".scss", ".vue", ".jsx", ".tsx", ".map", ".svg", ".png", ".jpg",
		".jpeg", ".gif", ".ico", ".woff", ".woff2", ".ttf", ".zip", ".gz", ".tgz", ".bz2", ".xz", ".tar", ".rar", ".7z", ".jar", ".war",
		".class", ".pyc", ".so", ".dll", ".exe", ".db", ".lock", ".sum", ".iml", ".patch", ".diff", ".drawio", ".g4", ".h", ".mp4",
		".rtf":
		return dataFile
	}
	base := strings.ToUpper(path.Base(name))
	for _, title := range []string{"README", "LICENSE", "NOTICE", "CHANGELOG"} {
		if strings.HasPrefix(base, title) || strings.HasSuffix(base, "_"+title) {
			return proseFile
		}
	}
	return anyFile
}
