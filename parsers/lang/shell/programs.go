package shell

import (
	"path"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers"
)

// runPython takes the arguments of the interpreter.
func (e *evaluator) runPython(args []value) {
	for len(args) > 0 && strings.HasPrefix(args[0].Text, "-") {
		if args[0].Text == "-m" && len(args) > 1 {
			e.runProgram(strings.ReplaceAll(args[1].Text, ".", "/")+".py", args[2:])
			return
		}
		args = args[1:]
	}
	if len(args) == 0 {
		return
	}
	name := args[0].Text
	if base := path.Base(name); base == "datax.py" || base == "addax.py" || args[0].Whole && strings.Contains(strings.ToLower(base), "datax") {
		e.runDataX(args[1:])
	} else if path.Ext(name) == ".py" && !e.runProgram(name, args[1:]) {
		e.opaque("python", args[:1])
	}
}

// launch follows a launcher such as spark-submit into the program's source, if that is among the files.
func (e *evaluator) launch(launcher string, args []value) {
	at := programIn(args)
	if at >= 0 && path.Ext(args[at].Text) != ".jar" && e.runProgram(args[at].Text, args[at+1:]) {
		return
	}
	class, own := "", args[at+1:]
	for i, arg := range args {
		if name, joined := strings.CutPrefix(arg.Text, "--class="); joined {
			class = name
		} else if i > 0 && listed("--class -c", args[i-1].Text) {
			class = arg.Text
		} else if launcher == "java" && class == "" && className().MatchString(arg.Text) {
			class, own = arg.Text, args[i+1:]
		}
	}
	if stem := strings.ReplaceAll(class, ".", "/"); class == "" || !e.runProgram(stem+".scala", own) && !e.runProgram(stem+".java", own) {
		e.opaque(launcher, args)
	}
}

var className = lazyRegexp(`^(?:[a-z]\w*\.)+[A-Z]\w*$`)

func (e *evaluator) runProgram(name string, args []value) bool {
	if _, found := e.peek(name); !found {
		return false
	}
	file, _ := e.open(name)
	e.run("program", file, parsers.Call{Args: texts(args), Vars: e.environment()})
	return true
}

// programIn gives the place of the file to run among a launcher's arguments, or -1.
func programIn(args []value) int {
	for i, arg := range args {
		if listed(".jar .py .scala .pig .R", path.Ext(arg.Text)) && (i == 0 || !listed("--jars --py-files --files --driver-class-path -C", args[i-1].Text)) {
			return i
		}
	}
	return -1
}

// opaque reports a program whose reads and writes are in code that is not there.
func (e *evaluator) opaque(program string, args []value) {
	subject, what := program, "a program"
	if at := programIn(args); at >= 0 && path.Base(args[at].Text) != program {
		subject = path.Base(args[at].Text)
		what = subject
	}
	e.isNew("program", subject)
	e.gap(graph.GapOpaqueProgram, subject, "%s runs %s, whose reads and writes cannot be seen", program, what)
}
