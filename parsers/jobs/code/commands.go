package code

import (
	"maps"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/lang/program"
)

// running follows the other programs that this one starts.
func (r *reader) running(c *call) value {
	owner := ""
	if parent := c.Parent(); parent != nil {
		owner = parent.Name
	}
	switch {
	case c.Name == runNotebook:
		if file, found := r.notebook(r.text(c.Arg(0)), c.At); found {
			r.Include(parse(file))
		}
	case owner == "notebook" && c.Name == "run" && c.Called:
		if file, found := r.notebook(r.text(c.Arg(0, "path")), c.At); found {
			r.out.job.Run(Format.Name, file, parsers.Call{Vars: r.variables(c.Arg(2, "arguments"))})
		}
	case c.Name == "!" || c.Name == "!!":
		r.runCommand(c.On, nil, c.At)
	case !c.Called:
		return nil
	case c.Name == runShell, is(owner, "os", "subprocess", "commands") &&
		is(c.Name, "system", "popen", "run", "call", "check_call", "check_output", "Popen", "getoutput", "getstatusoutput"),
		c.Name == "exec" && owner == "getRuntime", c.Name == "exec_command":
		r.runCommand(c.Arg(0, "args", "cmd", "command"), nil, c.At)
	case c.Name == "ProcessBuilder":
		r.runCommand(r.NewList(r.list(c.Args...)...), nil, c.At)
	case c.Name == "import_module" && !r.Text(c.Arg(0)).Known() && !r.guessing:
		r.unknown(c.At, "the module to run", r.Text(c.Arg(0)))
	default:
		return nil
	}
	return r.Unknown("output")
}

func (r *reader) notebook(name string, at eval.Origin) (parsers.File, bool) {
	for _, suffix := range [...]string{".py", ".ipynb", ".scala", ".sql", ""} {
		if file, found := r.out.job.Open(name+suffix, at.File); found {
			if suffix == ".sql" {
				r.out.job.Run("", file, r.given)
			}
			return file, suffix != ".sql"
		}
	}
	r.gap(at, graph.GapMissingFile, name, "", "the notebook %s is run, but is not among the files", name)
	return parsers.File{}, false
}

func (r *reader) variables(entries value) map[string]string {
	vars := maps.Clone(r.given.Vars)
	if given := r.Entries(entries); given != nil {
		for i, key := range given.Keys {
			if vars == nil {
				vars = map[string]string{}
			}
			vars[r.text(key)] = r.text(given.Values[i])
		}
	}
	return vars
}

// runCommand hands a command line, or a list of its words, to the shell's reader.
func (r *reader) runCommand(command, environment value, at eval.Origin) {
	if split, ok := command.(*call); ok && split.Name == "split" && split.Find("shlex") != nil {
		command = split.Arg(0)
	}
	line := r.Text(command)
	if words, isList := r.Items(command); isList && len(words) > 1 {
		line = r.quoted(words)
	} else if len(words) == 1 {
		line = r.Text(words[0])
	}
	if line = r.rendered(line, at); line.Whole {
		r.unknown(at, "the command", line)
		return
	}
	r.follow(line)
	// The shell's reader counts lines on from one, so it is that of the longest piece.
	for i, mark := range line.Marks {
		if end := append(line.Marks[i+1:len(line.Marks):len(line.Marks)], eval.Mark{Offset: len(line.Text)})[0].Offset; end-mark.Offset > len(line.Text)/4 {
			at = eval.Origin{File: mark.File, Line: max(1, mark.Line-strings.Count(line.Text[:mark.Offset], "\n"))}
			break
		}
	}
	if r.isMuted(at) || !r.out.isNew(line.Text) || r.guessing && !line.Known() && !writingSQL().MatchString(line.Text) {
		return
	}
	r.emitted++
	r.Spend(64)
	r.claimFiles(line)
	r.out.job.Run("shell", parsers.File{Path: at.File, Line: at.Line, Text: line.Text}, parsers.Call{Vars: r.variables(environment)})
}

// quoted makes a command line of words. Their unknown parts stay the shell's variables.
func (r *reader) quoted(words []program.Value) eval.String {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "`", "\\`", "$", `\$`)
	parts := make([]eval.String, len(words))
	for i, word := range words {
		text := r.Text(word)
		r.follow(text)
		parts[i] = eval.Concat(eval.Literal(`"`), text.Converted(escape.Replace), eval.Literal(`"`))
	}
	return eval.Join(parts, " ")
}
