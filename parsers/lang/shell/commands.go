package shell

import (
	"github.com/riverhead-lineage/riverhead/parsers/eval"

	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/sqoop"
)

func (e *evaluator) simple(cmd *syntax.CallExpr) {
	if len(cmd.Args) == 0 {
		e.setStatus(true)
		for _, assign := range cmd.Assigns {
			e.assign(assign)
		}
		return
	}
	// Expanding a message would split the run on every choice behind it, for nothing.
	if name := cmd.Args[0].Lit(); (name == "echo" || name == "printf") && !e.captured() && !substitutes(cmd) && cmd.Args[min(1, len(cmd.Args)-1)].Lit() != "-v" {
		e.setStatus(true)
		return
	}
	e.withAssigned(cmd.Assigns, e.fields(cmd.Args))
}

func substitutes(cmd *syntax.CallExpr) bool {
	for node := range syntax.Preorder(cmd) {
		if _, ok := node.(*syntax.CmdSubst); ok {
			return true
		}
	}
	return false
}

// withAssigned runs NAME=value command.
func (e *evaluator) withAssigned(assigns []*syntax.Assign, args []value) {
	if len(assigns) == 0 || len(assigns) > maxDepth || assigns[0].Name == nil {
		e.command(args)
		return
	}
	name := assigns[0].Name.Value
	v, exported := e.word(assigns[0].Value), e.exported[name]
	e.exported[name] = true
	v = v.Rewritten(concealed(name, v.Text))
	e.with(named(name), new(v), func() { e.withAssigned(assigns[1:], args) })
	if !exported {
		delete(e.exported, name)
	}
}

func (e *evaluator) command(args []value) {
	if len(args) == 0 {
		return
	}
	name := args[0]
	if f, ok := e.funcs[name.Text]; ok {
		e.callFunction(f, args[1:])
		return
	}
	if alias, ok := e.aliases[name.Text]; ok {
		e.runAlias(name.Text, alias, args[1:])
		return
	}
	if e.builtin(name.Text, args[1:]) {
		return
	}
	if !name.Known() && !strings.Contains(name.Text, "/") && programName(name) == name.Text && e.dispatch(name, args[1:]) {
		return
	}
	e.external(args)
}

// programName is a command's base name. A variable that nothing set, such as $HIVE_BIN, is known by its own name.
func programName(command value) string {
	if !command.Whole {
		return path.Base(strings.ReplaceAll(command.Text, `\`, "/"))
	}
	words := strings.FieldsFunc(strings.ToLower(command.Text), func(r rune) bool { return r < 'a' || r > 'z' })
	name := strings.Join(slices.DeleteFunc(words, func(word string) bool {
		return listed("bin cmd cli path home exe exec command client sh", word)
	}), "-")
	switch _, isClient := clients[name]; {
	case isClient || listed("bq sqoop hadoop hdfs spark-submit python kitchen pan", name):
		return name
	case name == "py":
		return "python"
	case name == "datax" || name == "datax-py":
		return "datax.py"
	}
	return command.Text
}

func (e *evaluator) external(args []value) {
	program := programName(args[0])
	if inner, ok := unwrap(program, args[1:]); ok {
		e.command(inner)
		return
	}
	if e.runShell(program, args[1:]) || e.runForEach(program, args[1:]) {
		return
	}
	e.passRows(program, args[1:])
	if output, ok := e.filter(program, args[1:]); ok {
		e.print(output)
		if e.State.Put(status, success); listed("grep egrep jq", program) || !output.Known() && program != "date" {
			e.State.Put(status, new(e.Fresh("status")))
		}
		return
	}
	if !e.tool(program, args) {
		e.unknownProgram(program, args)
	}
	e.print(e.outputOf("output"))
	e.State.Put(status, new(e.Fresh("status")))
}

// unwrap gives the command that a program such as nohup or sudo runs.
func unwrap(program string, args []value) ([]value, bool) {
	switch program {
	case "nohup", "exec", "command", "builtin", "setsid", "stdbuf":
		return operands(args, ""), len(args) == 0 || args[0].Text != "-v"
	case "time", "nice", "ionice":
		return operands(args, "-n -c -f -o"), true
	case "sudo":
		return operands(args, "-u -g -iu"), true
	case "env":
		rest := operands(args, "-u")
		for len(rest) > 0 && strings.Contains(rest[0].Text, "=") {
			rest = rest[1:]
		}
		return rest, true
	case "timeout", "flock":
		rest := operands(args, "-s -k -w")
		if rest = rest[min(1, len(rest)):]; len(rest) > 0 && rest[0].Text == "-c" {
			rest = append([]value{eval.Literal("sh")}, rest...)
		}
		return rest, true
	case "docker", "docker-compose", "kubectl":
		at := slices.IndexFunc(args, func(v value) bool { return v.Text == "exec" })
		rest := operands(args[at+1:], "-u -e -w -n --user --env --workdir")
		return operands(rest[min(1, len(rest)):], "-c -n"), at >= 0
	}
	return nil, false
}

// operands skips the leading options, of which those listed take a value.
func operands(args []value, valued string) []value {
	for len(args) > 0 && len(args[0].Text) > 1 && args[0].Text[0] == '-' {
		if listed(valued, args[0].Text) && len(args) > 1 {
			args = args[1:]
		}
		args = args[1:]
	}
	return args
}

// listed reports whether a word is in a list that blanks separate.
func listed(list, word string) bool {
	for item := range strings.FieldsSeq(list) {
		if item == word {
			return true
		}
	}
	return false
}

// runShell handles the programs that start another shell.
func (e *evaluator) runShell(program string, args []value) bool {
	var commands value
	inline := slices.IndexFunc(args, func(v value) bool { return listed("-c -lc -ec -xc", v.Text) })
	switch program {
	case "ssh":
		rest := operands(args, "-p -i -l -o -F -J")
		commands = eval.Join(operands(rest[min(1, len(rest)):], "-p -i -l -o"), " ")
	case "sshpass":
		e.command(operands(args, "-p -f"))
		return true
	case "su", "runuser":
		if inline >= 0 && inline+1 < len(args) {
			commands = args[inline+1]
		}
	case "sh", "bash", "ksh", "zsh", "dash":
		rest := operands(args, "-o")
		if len(rest) > 0 && (inline < 0 || inline >= len(args)-len(rest)) {
			if !e.tool(programName(rest[0]), rest) {
				e.runScript(rest)
			}
			e.print(e.outputOf("output"))
			e.State.Put(status, new(e.Fresh("status")))
			return true
		}
		if len(rest) > 0 {
			commands = rest[0]
		}
	default:
		return false
	}
	if commands.Text == "" {
		commands = e.readInput()
	}
	e.subshell(func() {
		e.State.Put(stdin, nil)
		e.runText(commands)
	})
	return true
}

// serviceScript matches the scripts that start and stop a cluster. They move no data, so their absence is no gap.
var serviceScript = lazyRegexp(`(?i)^(?:(?:start|stop)-(?:all|dfs|yarn|hbase|cluster|master|slaves?|workers?|history-server|thriftserver|balancer)|` +
	`kafka-.*|.*-daemons?|zk(?:server|cli)|startup|shutdown|catalina)\.sh$`)

func (e *evaluator) runScript(args []value) {
	if serviceScript().MatchString(path.Base(args[0].Text)) {
		if _, ok := e.peek(args[0].Text); !ok {
			return
		}
	}
	call := parsers.Call{Args: texts(args[1:]), Vars: e.environment()}
	if file, ok := e.open(args[0].Text); ok {
		e.run("shell", file, call)
	}
}

func (e *evaluator) run(format string, file parsers.File, call parsers.Call) {
	e.Spend(1 + len(file.Text)/4096)
	e.isNew("file", file.Path, call.Args)
	for i := range min(strings.Count(file.Text, "\n")+1, file.Line*maxSteps) { // text that the script wrote itself
		e.sentLines[eval.Origin{File: file.Path, Line: file.Line + i}] = true
	}
	e.job.Run(format, file, call)
}

var clientJar = lazyRegexp(`^(?:presto|trino)(?:-cli.*)?(?:\.jar)?$`)

// tool handles the programs that move data.
func (e *evaluator) tool(program string, args []value) bool {
	if c, ok := clients[program]; ok {
		e.runClient(c, args[1:])
		return true
	}
	if c, ok := clients[program+" "+args[min(1, len(args)-1)].Text]; ok && len(args) > 1 {
		e.runClient(c, args[2:])
		return true
	}
	switch name := strings.TrimSuffix(strings.ToLower(program), ".sh"); {
	case program == "bq":
		e.runBigQuery(args[1:])
	case name == "sqoop" && program == name || strings.HasPrefix(program, "sqoop-") && sqoop.IsTool(program[len("sqoop-"):]):
		e.runSqoop(program, args[1:])
	case program == "hadoop" || program == "hdfs" || program == "yarn":
		e.runHadoop(args[1:])
	case program == "mysqlimport":
		e.runMySQLImport(args[1:])
	case program == "mysqldump":
		e.runMySQLDump(args[1:])
	case program == "curl":
		e.runCurl(args[1:])
	case listed("aws ossutil ossutil64 gsutil coscli obsutil", program):
		e.runObjectStore(program, args[1:])
	case program == "java" && len(args) > 2 && args[1].Text == "-jar" && clientJar().MatchString(path.Base(args[2].Text)):
		e.runClient(trinoClient, args[3:])
	case program == "datax.py" || name == "addax" || program == "addax.py":
		e.runDataX(args[1:])
	case name == "kitchen" || name == "pan":
		e.runKettle(args[1:])
	case name == "hop-run":
		e.runHop(args[1:])
	case name == "seatunnel" || strings.HasPrefix(name, "start-seatunnel") || strings.HasPrefix(name, "start-waterdrop"):
		e.runSeaTunnel(args[1:])
	case strings.HasPrefix(program, "python") && !strings.HasSuffix(program, ".sh"):
		e.runPython(args[1:])
	case listed("spark-submit spark2-submit spark3-submit spark-shell pyspark pig sqlldr bcp gpload fastload mload fexp tbuild tpump s3-dist-cp", program),
		program == "hbase" && len(args) > 2 && strings.Contains(args[1].Text, ".mapreduce."),
		program == "flink" && len(args) > 1 && strings.HasPrefix(args[1].Text, "run"),
		program == "java" && len(args) > 2:
		e.launch(program, args[1:])
	default:
		return false
	}
	return true
}

// unknownProgram is a script of the source, or else something that may be handed SQL.
func (e *evaluator) unknownProgram(program string, args []value) {
	switch ext := path.Ext(program); {
	case ext == ".sh" || ext == ".ksh" || ext == ".bash":
		e.runScript(args)
		return
	case ext == ".py":
		e.runPython(args)
		return
	case strings.Contains(args[0].Text, "/") && !strings.HasPrefix(args[0].Text, "/usr/") && !strings.HasPrefix(args[0].Text, "/bin/"):
		if file, ok := e.peek(args[0].Text); ok && (claims(file) || RunsClient(file.Text)) {
			e.runScript(args)
			return
		}
	}
	// A function of a library that is not in the source, or a client under a name of its own.
	if !strings.Contains(strings.ToLower(program), "log") && !listed("mail mailx wget expect", program) {
		if input, ok := e.stringAt(stdin); ok {
			args = append(slices.Clip(args), input)
		}
		for _, arg := range args[1:] {
			if looksLikeSQL(arg.Text) {
				e.send(session{}, arg)
			}
		}
	}
}

func (e *evaluator) peek(name string) (parsers.File, bool) {
	if browser, ok := e.job.(Browser); ok {
		return browser.Peek(e.serverPath(name), e.file)
	}
	return parsers.File{}, false
}
