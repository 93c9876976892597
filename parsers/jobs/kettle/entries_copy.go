package kettle

import (
	"strings"

	"github.com/riverhead-lineage/riverhead/internal/lazy"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/transfer"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

func (r *run) copyOf(entry *element, from, to resolve.Dataset) transfer.Copy {
	return transfer.Copy{Origin: r.origin(entry), Kind: stepKind, Text: "-- Kettle: " + entry.get("name"), From: transfer.Input{Dataset: from}, To: to}
}

// runBulkCopy moves a whole file into a table, or a table into a file.
func (r *run) runBulkCopy(entry *element, toFile bool) {
	table := r.connection(entry).table(r.vars.expand(entry.get("schemaname")), r.vars.expand(entry.get("tablename")))
	file := fileDataset(r.vars.expand(entry.get("filename")))
	columns := strings.FieldsFunc(r.vars.expand(entry.get("listcolumn", "listattribut")), func(c rune) bool { return c == ',' || c == ' ' })
	unit := r.copyOf(entry, file, table)
	if unit.Columns = columns; toFile {
		unit = r.copyOf(entry, table, file)
		unit.From.Columns, unit.From.NamesOnly = columns, true
	}
	r.job.Add(unit)
}

// environmentPrefix is what newer versions save before each path of a copy.
var environmentPrefix = lazy.Regexp(`^[A-Z_-]+(?:URL|FILE)-\d+-`)

func (r *run) runFileCopy(entry *element) {
	for field := range entry.all("fields/field") {
		end := func(side string) string {
			name := r.vars.expand(environmentPrefix().ReplaceAllString(field.get(side+"_filefolder"), ""))
			if cluster := field.get(side + "_configuration_name"); cluster != "" && !strings.Contains(cluster, "-FILE-") && strings.HasPrefix(name, "/") {
				return "hdfs://" + name
			}
			return name
		}
		if from, to := end("source"), end("destination"); from != "" && to != "" {
			r.job.Add(r.copyOf(entry, fileOf(from, r.vars.expand(field.get("wildcard"))), fileDataset(to)))
		}
	}
}

func (r *run) runFileTransfer(entry *element, kind string) {
	scheme, mask := "ftp://", r.vars.expand(entry.get("wildcard"))
	if strings.HasPrefix(kind, "SFTP") {
		scheme = "sftp://"
	}
	from := r.vars.expand(scheme + entry.get("servername") + "/" + strings.TrimPrefix(entry.get("ftpdirectory", "FTPSdirectory", "sftpdirectory", "remoteDirectory"), "/"))
	to := r.vars.expand(entry.get("targetdirectory", "localdirectory"))
	if to == "" || entry.get("servername") == "" {
		return
	}
	if strings.HasSuffix(kind, "PUT") {
		from, to = to, from
	}
	r.job.Add(r.copyOf(entry, fileOf(from, mask), fileDataset(to)))
}
