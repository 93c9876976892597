package code

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/magiconair/properties"
	"go.yaml.in/yaml/v3"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/lang/hocon"
	"github.com/riverhead-lineage/riverhead/parsers/lang/program"
)

// setting answers for what a program is told from outside: its arguments, its environment, and the files that it reads.
func (r *reader) setting(c *call) value {
	owner := c.Parent()
	switch {
	case c.Name == "argv" && len(r.given.Args) > 0:
		return r.NewList(append([]value{program.String(r.file.Path)}, r.list(r.arguments())...)...)
	case is(c.Name, "read", "read_text", "mkString", "getLines", "readlines", "readString", "readAllBytes", "readAllLines", "readFileToString", "decode"),
		c.Name == "toString" && owner != nil && owner.Name == "IOUtils":
		return r.contentsOf(c)
	case owner == nil:
		return nil
	case is(c.Name, "load", "safe_load", "full_load", "loads") && is(owner.Name, "yaml", "json", "YAML"):
		return r.decoded(c.Arg(0, "stream"), c.At)
	case is(c.Name, "listdir", "glob") && c.Called && len(c.Args) == 1:
		return r.listed(c)
	case owner.Name == "widgets" && c.Called:
		return r.widget(c)
	case is(owner.Name, "parse_args", "parse_known_args") && !c.Called && c.Name != "[]":
		return r.parsedArgument(owner, c.Name)
	case c.Name == "[]" || strings.HasPrefix(c.Name, "get") && len(c.Args) > 0:
		return r.lookedUp(c)
	}
	return nil
}

func (r *reader) arguments() value {
	if len(r.given.Args) == 0 {
		return &call{Name: "args"}
	}
	var args []value
	for _, arg := range r.given.Args {
		args = append(args, new(eval.Received(arg)))
	}
	return r.NewList(args...)
}

// flag gives the value of --name among the arguments that the program is started with, or nil.
func (r *reader) flag(names ...string) value {
	for i, arg := range r.given.Args {
		name, own, hasValue := strings.Cut(arg, "=")
		if !strings.HasPrefix(name, "-") || !slices.ContainsFunc(names, func(wanted string) bool { return identifier(wanted) == identifier(name) }) {
			continue
		}
		if hasValue {
			return new(eval.Received(own))
		} else if i+1 < len(r.given.Args) {
			return new(eval.Received(r.given.Args[i+1]))
		}
	}
	return nil
}

func identifier(flag string) string { return strings.ReplaceAll(strings.TrimLeft(flag, "-"), "-", "_") }

func (r *reader) parsedArgument(parsed *call, name string) value {
	position := 0
	for _, added := range cmp.Or(parsed.Parent(), parsed).Later {
		var spellings []string
		for _, arg := range added.Args {
			spellings = append(spellings, r.text(arg))
		}
		if !is(added.Name, "add_argument", "add_option") || spellings == nil {
			continue
		}
		isFlag := strings.HasPrefix(spellings[0], "-")
		switch {
		case r.text(added.Arg(-1, "dest")) != name && !slices.ContainsFunc(spellings, func(s string) bool { return identifier(s) == name }):
		case isFlag:
			return cmp.Or(r.flag(spellings...), r.otherwise(name, added.Arg(-1, "default")))
		case position < len(r.given.Args) && !strings.HasPrefix(r.given.Args[0], "-"):
			return new(eval.Received(r.given.Args[position]))
		}
		if !isFlag {
			position++
		}
	}
	return nil
}

// otherwise gives the user's value for a name, else its default if that is a text, else an unknown of that name.
func (r *reader) otherwise(name string, given value) value {
	if own, ok := r.Vars[name]; ok {
		return new(eval.Received(own))
	} else if r.IsText(given) && r.text(given) != "" {
		return given
	}
	return &call{Name: name}
}

func (r *reader) widget(c *call) value {
	name := r.text(c.Arg(0, "name"))
	if strings.HasPrefix(c.Name, "get") {
		return r.otherwise(name, r.widgets[name])
	}
	r.widgets[name] = c.Arg(1, "defaultValue")
	return program.None{}
}

// lookedUp answers a key of the environment, of parsed arguments, or of settings that were loaded from a file.
func (r *reader) lookedUp(c *call) value {
	if !r.IsText(c.Arg(0)) {
		return nil
	}
	key, owner := r.text(c.Arg(0)), c.Parent()
	switch {
	case c.Name == "getenv" || is(owner.Name, "environ", "getenv", "env", "Variable", "System"):
		return r.otherwise(key, c.Arg(1, "default", "default_var"))
	case is(owner.Name, "getResolvedOptions", "fromArgs"):
		return cmp.Or(r.flag(key), r.otherwise(key, c.Arg(1)))
	case is(owner.Name, "[]", "getConfig") && r.IsText(owner.Arg(0)) && owner.Parent() != nil:
		key, owner = r.text(owner.Arg(0))+"."+key, owner.Parent()
	case len(c.Args) > 1 && strings.HasSuffix(owner.Name, "ConfigParser"):
		key += "." + r.text(c.Arg(1))
	}
	for _, later := range slices.Backward(owner.Later) {
		if is(later.Name, "put", "set", "setProperty", "[]=") && len(later.Args) == 2 && r.text(later.Args[0]) == key {
			return later.Args[1]
		}
	}
	if file, found := r.settingsFile(owner, c.At); found {
		if text, set := settingIn(file, key); set {
			return new(eval.Written(text, eval.Origin{File: file.Path, Line: 1}))
		}
	}
	if c.Name == "getProperty" && owner.Called {
		return r.otherwise(key, c.Arg(1))
	}
	return nil
}

func (r *reader) settingsFile(holder *call, at eval.Origin) (parsers.File, bool) {
	name := ""
	switch {
	case holder.Name == "getBundle":
		name = r.text(holder.Arg(0)) + ".properties"
	case holder.Find("ConfigFactory") != nil:
		if name = cmp.Or(r.pathIn(holder), "application"); path.Ext(name) == "" {
			if file, found := r.peek(name+".conf", at); found {
				return file, true
			}
			name += ".properties"
		}
	case holder.Name == "fromPropertiesFile":
		name = r.pathIn(holder)
	}
	for _, later := range holder.Later {
		if is(later.Name, "load", "read", "read_file", "readfp") {
			name = r.pathIn(&call{Args: later.Args})
		}
	}
	return r.peek(name, at)
}

func settingIn(file parsers.File, key string) (string, bool) {
	if extension(file.Path) == ".properties" {
		loaded, err := (&properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}).LoadBytes([]byte(file.Text))
		if err != nil {
			return "", false
		}
		text, found := loaded.Get(key)
		return strings.TrimSpace(text), found
	}
	if !strings.HasPrefix(strings.TrimSpace(file.Text), "[") && !strings.Contains(file.Text, "\n[") {
		root, _ := hocon.Parse(file.Text, 1)
		node := root.Get(key)
		return cmp.Or(node, &hocon.Node{}).Text, node != nil && len(node.Children) == 0
	}
	section := ""
	for line := range strings.Lines(file.Text) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "[") {
			section = strings.Trim(line, "[]")
		} else if at := strings.IndexAny(line, "=:"); at > 0 && strings.EqualFold(section+"."+strings.TrimSpace(line[:at]), key) {
			return strings.TrimSpace(line[at+1:]), true
		}
	}
	return "", false
}

// pathIn finds the name of a file among the calls that opened it.
func (r *reader) pathIn(v value) string {
	c, isCall := v.(*call)
	if !isCall {
		if r.IsText(v) {
			return r.text(v)
		}
		return ""
	}
	r.Spend(1)
	if first := c.Arg(0, "file"); first != nil && !is(c.Name, "decode", "mkString") {
		return r.pathIn(first)
	}
	return r.pathIn(c.On)
}

// A peeker finds a file as Builder.Open does, without taking it for part of the job.
type peeker interface {
	Peek(path, from string) (parsers.File, bool)
	Glob(pattern, from string) []string
}

func (r *reader) peek(name string, at eval.Origin) (parsers.File, bool) {
	finder, can := r.out.job.(peeker)
	if !can || name == "" || len(name) > 1000 || strings.Contains(path.Base(name), "${") {
		return parsers.File{}, false
	}
	r.Spend(16)
	return finder.Peek(name, cmp.Or(at.File, r.file.Path))
}

func textOf(file parsers.File) eval.String {
	return eval.Written(file.Text, eval.Origin{File: file.Path, Line: 1})
}

// fileText gives a file's text, or nil. SQL that is not there is a gap.
func (r *reader) fileText(name string, at eval.Origin) value {
	if file, found := r.peek(name, at); found {
		return new(textOf(file))
	} else if !isSQLFile(name) {
		return nil
	}
	if !r.guessing {
		r.gap(at, graph.GapMissingFile, name, "", "%s is read, but is not among the files", name)
	}
	return program.String("")
}

func (r *reader) contentsOf(c *call) value {
	if c.Name == "read" && (!c.Called || len(c.Args) > 0) || c.Find("spark", "read") != nil && c.Name != "read" {
		return nil
	}
	text := r.fileText(r.pathIn(c), c.At)
	if text != nil && strings.HasSuffix(strings.ToLower(c.Name), "lines") {
		return r.Method(&call{Name: "splitlines", On: text, Called: true})
	}
	return text
}

func (r *reader) listed(c *call) value {
	finder, can := r.out.job.(peeker)
	pattern := r.text(c.Arg(0))
	if c.Name == "listdir" {
		pattern += "/*"
	}
	if !can {
		return nil
	}
	var names []value
	for _, name := range finder.Glob(pattern, c.At.File) {
		if c.Name == "glob" {
			name = path.Dir(pattern) + "/" + name
		}
		names = append(names, program.String(name))
	}
	if names == nil {
		return nil
	}
	return r.NewList(names...)
}

// decoded reads YAML, or the JSON that it also covers.
func (r *reader) decoded(source value, at eval.Origin) value {
	if !r.IsText(source) {
		source = r.fileText(r.pathIn(source), at)
	}
	if source == nil {
		return nil
	}
	text := r.Text(source)
	var document yaml.Node
	r.Spend(len(text.Text) / 64)
	if start := strings.TrimSpace(text.Text); strings.HasPrefix(start, "{") || strings.HasPrefix(start, "[") {
		text.Text = strings.ReplaceAll(text.Text, "\t", " ")
	}
	if text.Whole || yaml.Unmarshal([]byte(text.Text), &document) != nil || len(document.Content) == 0 {
		return nil
	}
	origin, _ := text.OriginAt(0)
	return r.fromYAML(document.Content[0], origin, 0)
}

func (r *reader) fromYAML(node *yaml.Node, file eval.Origin, depth int) value {
	const deepest = 100
	var keys, items []value
	switch r.Spend(1); {
	case depth > deepest:
		return r.Unknown("value")
	case node.Kind == yaml.AliasNode:
		return r.fromYAML(node.Alias, file, depth+1)
	case node.Kind == yaml.ScalarNode:
		return scalar(node, file)
	}
	for i, child := range node.Content {
		v := r.fromYAML(child, file, depth+1)
		switch merged := r.Entries(v); {
		case node.Kind == yaml.MappingNode && i%2 == 0:
			keys = append(keys, v)
		case node.Kind == yaml.MappingNode && node.Content[i-1].Value == "<<" && merged != nil:
			keys, items = slices.Concat(merged.Keys, keys[:len(keys)-1]), slices.Concat(merged.Values, items)
		default:
			items = append(items, v)
		}
	}
	if node.Kind == yaml.MappingNode {
		return r.NewMap(keys, items)
	}
	return r.NewList(items...)
}

func scalar(node *yaml.Node, file eval.Origin) value {
	var v any
	if node.Tag != "!!str" && node.Decode(&v) == nil {
		switch v.(type) {
		case nil:
			return program.None{}
		case int, bool:
			return v
		}
	}
	if file.Line += node.Line - 1; node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
		file.Line++
	}
	return new(eval.Written(node.Value, file))
}
