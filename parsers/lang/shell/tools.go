package shell

import (
	"github.com/riverhead-lineage/riverhead/parsers/eval"

	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/sqoop"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/transfer"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// isNew notes a deed of the script, and reports whether the job has yet to be given it.
func (e *evaluator) isNew(deed ...any) bool {
	key := fmt.Sprintf("%#v", deed)
	e.Reserve(min(len(key), maxValueBytes))
	repeated := e.sent[key]
	e.sent[key] = true
	return !repeated
}

func (e *evaluator) filledAll(args []value) []string {
	words := texts(args)
	for i, word := range words {
		words[i] = e.filled(word)
	}
	return words
}

func (e *evaluator) runSqoop(program string, args []value) {
	words := e.filledAll(args)
	if tool, ok := strings.CutPrefix(program, "sqoop-"); ok {
		words = append([]string{tool}, words...)
	}
	words = sqoop.WithOptionsFiles(words, func(name string) string { return e.filled(e.scriptFile(name).Text) })
	if e.isNew("sqoop", words) {
		sqoop.Read(e.job, e.origin(), words)
	}
}

func (e *evaluator) runHadoop(args []value) {
	args = operands(args, "--config")
	if len(args) == 0 {
		return
	}
	switch args[0].Text {
	case "fs", "dfs":
		for i, arg := range args {
			if arg.Text == "-cat" || arg.Text == "-text" {
				e.printFolders(e.filledAll(args[i+1:]))
				return
			}
			if from, to, ok := fileSystemsOf(arg.Text); ok {
				e.copyFolders("hadoop fs "+arg.Text, e.filledAll(operands(args[i+1:], "-t")), from, to, arg.Text == "-cp" || arg.Text == "-mv")
				return
			}
		}
	case "distcp":
		whole := !slices.ContainsFunc(args, func(v value) bool { return listed("-update -overwrite", v.Text) }) // else only its contents
		e.copyFolders("hadoop distcp", e.filledAll(operands(args[1:], "-D -m -bandwidth -strategy -log -filters -f -tmp")), false, false, whole)
	case "jar":
		if !strings.Contains(strings.Join(texts(args), " "), "LzoIndexer") { // it indexes files in place
			e.opaque("hadoop", args[1:])
		}
	}
}

// fileSystemsOf tells, for a command of hadoop fs that copies, which of its ends are local.
func fileSystemsOf(command string) (fromLocal, toLocal, ok bool) {
	fromLocal, toLocal = listed("-put -copyFromLocal -moveFromLocal -appendToFile", command), listed("-get -copyToLocal -getmerge", command)
	return fromLocal, toLocal, fromLocal || toLocal || command == "-cp" || command == "-mv"
}

// copyFolders copies paths to the last of them. With whole, a folder keeps its name under a target that ends in a slash.
func (e *evaluator) copyFolders(command string, paths []string, fromLocal, toLocal, whole bool) {
	if len(paths) < 2 {
		return
	}
	for _, from := range paths[:len(paths)-1] {
		if isScriptName(from) && path.Ext(from) != ".json" || listed(".jar .py .xml .properties .keytab", path.Ext(from)) {
			continue
		}
		to := paths[len(paths)-1]
		if base := path.Base(from); whole && strings.HasSuffix(to, "/") && !strings.ContainsAny(base, "*.") {
			to += base
		}
		text, rows := command+" "+from+" "+to, []transfer.Input{fileSource(from)}
		if from == "-" {
			rows = e.inputRows()
		} else if fromLocal {
			rows[0].Path, _ = e.rowFile(from)
		}
		if toLocal {
			to = e.localPath(to)
		}
		for _, source := range rows {
			e.copyRows(source, resolve.Dataset{Path: to}, nil, text)
		}
	}
}

func (e *evaluator) printFolders(paths []string) {
	for _, from := range paths {
		if e.emit(fileSource(from)); e.target != "" {
			e.copyRows(fileSource(from), resolve.Dataset{Path: e.localPath(e.target)}, nil, "hadoop fs -cat "+from)
		}
	}
}

// runObjectStore follows aws s3 cp and its like.
func (e *evaluator) runObjectStore(program string, args []value) {
	words := e.filledAll(parseOptions(args, "--profile --region --endpoint-url --exclude --include --acl -e -i -k -c", "").operands)
	at := slices.IndexFunc(words, func(word string) bool { return listed("cp mv sync rsync", word) })
	if at < 0 || len(words) != at+3 {
		return
	}
	isLocal := func(name string) bool { return !strings.Contains(name, "://") }
	if from, to := words[at+1], words[at+2]; to == "-" {
		e.printFolders([]string{from})
	} else if !isLocal(from) || !isLocal(to) {
		e.copyFolders(program+" "+words[at], words[at+1:], isLocal(from), isLocal(to), false)
	}
}

func (e *evaluator) localPath(name string) string {
	if strings.HasPrefix(name, "file:") {
		return name
	}
	return "file:" + strings.TrimPrefix(path.Clean(oneDate(e.serverPath(name))), Root)
}

// runMySQLImport loads each file into the table of the same name.
func (e *evaluator) runMySQLImport(args []value) {
	o := parseOptions(args, "-h --host -P --port -u --user -c --columns --fields-terminated-by", "-h -P -u -p")
	if len(o.operands) < 2 {
		return
	}
	s := session{client: mysqlClient, dialect: "mysql"}
	s.Database, s.Host = o.operands[0].Text, o.last("-h --host").Text
	for _, file := range o.operands[1:] {
		table, _, _ := strings.Cut(path.Base(file.Text), ".")
		e.send(s, eval.Literal("LOAD DATA LOCAL INFILE '"+file.Text+"' INTO TABLE "+table))
	}
}

// runJobFile reads a job file with the settings name=value beside the environment.
func (e *evaluator) runJobFile(format, name string, settings, args []string) {
	vars := map[string]string{}
	maps.Copy(vars, e.environment())
	for _, setting := range settings {
		if name, text, ok := strings.Cut(setting, "="); ok {
			vars[name] = concealed(name, strings.Trim(text, `"'`))
		}
	}
	if file, ok := e.open(e.filled(name)); ok {
		e.run(format, file, parsers.Call{Args: args, Vars: vars})
	}
}

func (e *evaluator) runDataX(args []value) {
	o := parseOptions(args, "-p --params -j --jvm -m --mode --jobid --loglevel", "-p")
	var settings []string
	for _, params := range e.filledAll(o.all("-p --params")) {
		for setting := range strings.SplitSeq(" "+strings.Join(strings.Fields(params), " "), " -D") {
			settings = append(settings, setting)
		}
	}
	if len(o.operands) > 0 {
		e.runJobFile("datax", o.operands[len(o.operands)-1].Text, settings, nil)
	}
}

func (e *evaluator) runSeaTunnel(args []value) {
	o := parseOptions(args, "-c --config -i --variable", "")
	if name := o.last("-c --config").Text; name != "" {
		e.runJobFile("seatunnel", name, e.filledAll(o.all("-i --variable")), nil)
	}
}

func (e *evaluator) runHop(args []value) {
	o := parseOptions(args, "-f --file -p --parameters -s --system-properties -j --project -e --environment -r --runconfig -l --level", "")
	settings := strings.Split(strings.Join(e.filledAll(o.all("-p --parameters -s --system-properties")), ","), ",")
	if name := o.last("-f --file").Text; name != "" {
		e.runJobFile("kettle", name, settings, nil)
	}
}

// runKettle reads options that start with - or /, and end their name with : or =.
func (e *evaluator) runKettle(args []value) {
	var file, folder string
	var settings, rest []string
	words := e.filledAll(args)
	for i := 0; i < len(words); i++ {
		word := strings.TrimLeft(words[i], "-/")
		name, text := word, ""
		if at := strings.IndexAny(word, ":="); at >= 0 {
			name, text = word[:at], word[at+1:]
		} else if listed("file job trans dir param rep user pass level logfile", name) && i+1 < len(words) {
			i++
			text = words[i]
		}
		switch name {
		case "file":
			file = text
		case "job":
			file = text + ".kjb"
		case "trans":
			file = text + ".ktr"
		case "dir":
			folder = text + "/"
		case "param":
			settings = append(settings, text)
		default:
			if word == words[i] {
				rest = append(rest, word)
			}
		}
	}
	if file != "" {
		e.runJobFile("kettle", folder+file, settings, rest)
	}
}
