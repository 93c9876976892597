package program

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/eval"
)

// builtin answers a function of a language's standard library that works on values alone, and else asks the Library.
func (r *Run) builtin(c *Call) Value {
	owner := ""
	if on := c.Parent(); on != nil {
		if on.Called || on.Name == "[]" {
			return r.ask(c)
		}
		owner = on.Name
	}
	if v := r.standard(owner, c); v != nil {
		return v
	}
	return r.ask(c)
}

func (r *Run) standard(owner string, c *Call) Value {
	first := c.Arg(0)
	switch owner + "." + c.Name {
	case ".super":
		if own, ok := r.super().(*superior); ok && r.Language().Declares {
			return r.callBase(own, c)
		}
		return r.super()
	case ".this":
		if f := r.frame.function; f != nil && f.class != nil {
			return r.Invoke(r.ownMember(f.self, f.class.Name()), c)
		}
	case ".exit", ".quit", "sys.exit", "System.exit", "os._exit":
		r.Exit()
		return None{}
	case ".str", ".unicode", "String.valueOf", "Integer.toString", ".String", "Objects.toString":
		if _, isCall := first.(*Call); isCall {
			return first
		} else if first != nil {
			return new(r.Text(first))
		}
	case ".int", "Integer.parseInt", "Integer.valueOf":
		if first == nil {
			return 0
		} else if n, ok := r.Text(first).Integer(); ok {
			return n
		}
		return first
	case ".Some", ".Option", ".Try", "Optional.of", "Optional.ofNullable", "Objects.requireNonNull", "textwrap.dedent", "inspect.cleandoc",
		"copy.copy", "tqdm.tqdm", "path.abspath", "path.realpath", "path.normpath", "path.expanduser", "typing.cast", ".iter",
		"Collections.unmodifiableList", "Collections.unmodifiableMap", "Arrays.stream":
		return c.Arg(len(c.Args) - 1)
	case ".len":
		return r.size(first)
	case ".range", ".xrange", ".Range", "IntStream.range":
		return r.rangeOf(c)
	case ".getattr":
		if name := r.Text(c.Arg(1)); name.Known() && first != nil {
			return r.member(first, &Node{Text: name.Text, Line: int32(c.At.Line)})
		}
	case ".globals", ".locals", ".vars":
		return r.variables(c)
	case "functools.partial":
		if f, ok := first.(*Function); ok {
			own := *f
			own.preset = &Call{Args: c.Args[1:], Named: c.Named}
			return &own
		}
	case "functools.reduce", ".reduce":
		if items, known := r.Items(c.Arg(1)); known {
			return r.reduce(first, slices.Concat(c.Args[2:], items), c)
		}
	case ".map", ".filter":
		if _, known := r.Items(c.Arg(1)); known && len(c.Args) == 2 && !r.Language().Declares {
			return r.valueMethod(&Call{Name: c.Name, On: c.Args[1], Args: c.Args[:1], Called: true, At: c.At})
		}
	}
	return cmp.Or(r.textFunction(owner, c), r.collectionFunction(owner, c))
}

func (r *Run) size(v Value) Value {
	if s, ok := r.contents(v).(*eval.String); ok && s.Known() {
		return len(s.Text)
	}
	if items, known := r.Items(v); known && !slices.ContainsFunc(items, isUnknown) {
		return len(items)
	} else if known { // an unknown item may stand for many, and a loop by index must still meet each
		return &Call{Name: "size", Args: []Value{len(items)}, Called: true}
	}
	return nil
}

func (r *Run) rangeOf(c *Call) Value {
	bounds := []int{0, 0, 1}
	for i, arg := range c.Args[:min(len(c.Args), 3)] {
		if size, ok := arg.(*Call); ok && size.Name == "size" && size.On == nil && len(size.Args) == 1 {
			arg = size.Args[0]
		}
		n, known := arg.(int)
		if !known {
			return nil
		}
		bounds[i] = n
	}
	if len(c.Args) == 1 {
		return r.numbers(0, bounds[0], 1)
	}
	return r.numbers(bounds[0], bounds[1], bounds[2])
}

func (r *Run) variables(c *Call) Value {
	s := cmp.Or(scopeOf(c.Arg(0)), r.frame.scope)
	if c.Name == "globals" {
		s = s.module.scope
	} else if len(c.Args) > 0 && s == r.frame.scope {
		return c.Args[0]
	}
	var keys, values []Value
	for _, name := range s.order {
		switch v := s.held(r, name).(type) {
		case *lazy, *eval.Either:
		default:
			keys, values = append(keys, String(name)), append(values, v)
		}
	}
	return r.NewMap(keys, values)
}

func (r *Run) textFunction(owner string, c *Call) Value {
	texts := func(values []Value) (parts []eval.String) {
		for _, v := range values {
			parts = append(parts, r.Text(v))
		}
		return parts
	}
	if len(c.Args) == 0 && !strings.HasPrefix(c.Name, "StringBu") {
		return nil
	}
	switch owner + "." + strings.TrimPrefix(c.Name, "Pure") {
	case "String.format":
		if !r.IsText(c.Args[0]) && len(c.Args) > 1 && r.IsText(c.Args[1]) { // a locale
			c.Args = c.Args[1:]
		}
		return r.percentFormat(r.Text(c.Args[0]), r.NewList(c.Args[1:]...))
	case "MessageFormat.format", "StrUtil.format":
		return r.braceFormat(r.Text(c.Args[0]), &Call{Args: c.Args[1:]})
	case "String.join", "StringUtils.join":
		separator, items := c.Args[0], c.Args[1:]
		if owner == "StringUtils" && len(c.Args) == 2 {
			separator, items = c.Args[1], c.Args[:1]
		}
		if len(items) == 1 && !r.IsText(items[0]) {
			return r.joinItems(items[0], r.Text(separator))
		}
		return r.joinItems(r.NewList(items...), r.Text(separator))
	case ".StringBuilder", ".StringBuffer", "mutable.StringBuilder", "lang.StringBuilder":
		if len(c.Args) == 1 && r.IsText(c.Args[0]) {
			return r.m.NewObject(new(r.Text(c.Args[0])))
		}
		return r.m.NewObject(String(""))
	case "string.Template":
		return c.Args[0]
	case "path.join", "pathlib.Path", "Paths.get", "Path.of", "io.File", ".File":
		return r.m.Sized(eval.Join(texts(c.Args), "/"))
	case "path.dirname", "path.basename", "path.splitext", "path.split":
		return r.pathPart(c.Name, r.Text(c.Args[0]))
	}
	return nil
}

func (r *Run) pathPart(part string, whole eval.String) Value {
	base := path.Base(whole.Text)
	extension := path.Ext(base)
	if whole.Whole {
		return nil
	}
	switch part {
	case "dirname", "parent":
		return new(whole.Rewritten(path.Dir(whole.Text)))
	case "basename", "name":
		return new(whole.Rewritten(base))
	case "stem":
		return new(whole.Rewritten(strings.TrimSuffix(base, extension)))
	case "suffix":
		return String(extension)
	case "splitext":
		return r.NewList(new(whole.Rewritten(strings.TrimSuffix(whole.Text, extension))), String(extension))
	}
	return r.NewList(new(whole.Rewritten(path.Dir(whole.Text))), new(whole.Rewritten(base)))
}

func (r *Run) collectionFunction(owner string, c *Call) Value {
	first := c.Arg(0)
	items, isList := r.Items(first)
	if slices.Contains([]string{"util", "mutable", "immutable", "collections", "collection", "copy"}, owner) {
		owner = ""
	}
	switch owner + "." + c.Name {
	case ".List", ".Seq", ".Array", ".Vector", ".Set", ".ListBuffer", ".ArrayBuffer", "Arrays.asList", "List.of", "Set.of", "Stream.of",
		"Collections.singletonList", "Collections.singleton", "Lists.newArrayList", "Sets.newHashSet", "ImmutableList.of", "Tuple2.of":
		if isList && len(c.Args) == 1 && owner == "Arrays" {
			return r.NewList(slices.Clone(items)...)
		}
		return r.NewList(slices.Clone(c.Args)...)
	case ".list", ".tuple", ".set", ".sorted", ".reversed", ".frozenset", ".ArrayList", ".LinkedList", ".HashSet", ".LinkedHashSet", ".deque":
		if _, isSize := first.(int); isList || first == nil || isSize {
			return r.NewList(slices.Clone(items)...)
		}
	case ".deepcopy":
		if isList {
			return r.m.NewObject(r.contents(first))
		}
		return first
	case ".dict", ".OrderedDict", ".HashMap", ".LinkedHashMap", ".TreeMap", ".ConcurrentHashMap", "Maps.newHashMap", ".Map":
		if _, isCall := first.(*Call); isCall {
			return nil
		}
		made := r.NewMap(nil, nil)
		for _, arg := range c.Args {
			r.addTo(made, arg, !r.Language().BareCalls)
		}
		for _, arg := range c.Named {
			r.put(made, String(arg.Name), arg.Value)
		}
		return r.finished(made)
	case "Map.of", "ImmutableMap.of", "Collections.singletonMap":
		made := r.NewMap(nil, nil)
		for pair := range slices.Chunk(c.Args, 2) {
			r.put(made, pair[0], pair[len(pair)-1])
		}
		return r.finished(made)
	case ".enumerate":
		if isList {
			start, _ := c.Arg(1, "start").(int)
			return r.zip(r.numbers(start, start+len(items), 1), first)
		}
	case ".zip":
		return r.zip(c.Args...)
	}
	return nil
}

func (r *Run) zip(lists ...Value) Value {
	var rows [][]Value
	for i, list := range lists {
		items, known := r.Items(list)
		if !known {
			return nil
		}
		if i == 0 {
			rows = make([][]Value, len(items))
		}
		rows = rows[:min(len(rows), len(items))]
		for k := range rows {
			rows[k] = append(rows[k], items[k])
		}
	}
	zipped := make([]Value, len(rows))
	for i, row := range rows {
		zipped[i] = r.NewList(row...)
	}
	return r.NewList(zipped...)
}

// tupleIndex reads the 1 of Scala's _1, and the 0 of Flink's f0.
func tupleIndex(name string) (int, bool) {
	n, err := strconv.Atoi(name[min(1, len(name)):])
	if name != "" && name[0] == '_' {
		return n - 1, err == nil && n > 0
	}
	return n, err == nil && name[0] == 'f' && n >= 0
}
