package dbt

import (
	"embed"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/lang/jinja"
)

// The macros of dbt and of common packages, as far as lineage needs them: each gives SQL that reads the same columns in
// the same way, in any dialect.
//
//go:embed macros/*.jinja
var macroFiles embed.FS

var knownPackages = sync.OnceValue(func() map[string]map[string]*jinja.Macro {
	packages := map[string]map[string]*jinja.Macro{}
	files, _ := macroFiles.ReadDir("macros")
	for _, file := range files {
		text, _ := macroFiles.ReadFile(path.Join("macros", file.Name()))
		t, err := jinja.Parse(string(text), eval.Origin{})
		if err != nil {
			panic(err)
		}
		macros := map[string]*jinja.Macro{}
		for _, m := range t.Macros {
			macros[m.Name] = m
		}
		packages[strings.TrimSuffix(file.Name(), ".jinja")] = macros
	}
	return packages
})

// builtinMacro also finds one under the name of an adapter's version, and those that dbt took over from dbt_utils.
func builtinMacro(in, name string) *jinja.Macro {
	if _, bare, ok := strings.Cut(name, "__"); ok {
		name = bare
	}
	if m := knownPackages()[in][name]; m != nil || in != "dbt_utils" {
		return m
	}
	return knownPackages()["dbt"][name]
}

// introspecting are the macros of dbt_utils whose own code gives up on a table of unknown columns, where ours does not.
var introspecting = []string{"star", "union_relations", "get_column_values", "_is_relation", "_is_ephemeral"}

func (p *project) macroIn(name string, packages ...*pkg) *jinja.Macro {
	for _, in := range packages {
		if in != nil && in.macros[name] != nil {
			return in.macros[name]()
		}
	}
	return nil
}

// A namespace is a package as templates see it.
type namespace struct {
	c    *context
	name string
}

// Attribute implements jinja.Native.
func (n namespace) Attribute(_ *jinja.Renderer, name string) jinja.Value {
	if name == "get" {
		return getter(n)
	}
	installed := n.c.macroIn(name, n.c.packageNamed(n.name))
	if installed != nil && (n.name != "dbt_utils" || !slices.Contains(introspecting, name)) {
		return installed
	}
	if m := builtinMacro(n.name, name); m != nil {
		return m
	}
	if v := n.c.member(name); v != nil && n.name == "dbt" {
		return v
	}
	return jinja.Undefined{Name: n.name + "." + name}
}

// dispatch finds the adapter's version of a macro.
func (c *context) dispatch(a jinja.Args) jinja.Value {
	name, in := c.Text(a.Get(0, "macro_name")).Text, nameOf(c.Renderer, a.Get(1, "macro_namespace"))
	order := append([]*pkg{c.in, c.own}, c.packages...)
	if c.packageNamed(in) != nil {
		order = []*pkg{c.own, c.packageNamed(in)}
	}
	for _, setting := range c.own.settings.at("dispatch").items() {
		if setting.at("macro_namespace").text() == in {
			order = nil
			for _, name := range setting.at("search_order").texts() {
				order = append(order, c.packageNamed(name))
			}
		}
	}
	for _, from := range order {
		for _, prefix := range []string{c.target.kind, c.target.parent, "default"} {
			if m := c.macroIn(prefix+"__"+name, from); m != nil {
				return m
			}
		}
	}
	for _, from := range []string{in, "dbt"} {
		if m := builtinMacro(from, name); m != nil {
			return m
		}
	}
	return jinja.Undefined{Name: name}
}

func lazyRegexp(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

func unknown(name string) jinja.Value { return new(eval.Unknown(name)) }

func giving(v jinja.Value) jinja.Value {
	return jinja.Func(func(*jinja.Renderer, jinja.Args) jinja.Value { return v })
}

func filtering(name string) jinja.Value {
	return jinja.Func(func(r *jinja.Renderer, a jinja.Args) jinja.Value { return r.Filter(name, a.Get(0, "value")) })
}

var (
	silent = giving(jinja.Str(""))
	raise  = jinja.Func(func(r *jinja.Renderer, _ jinja.Args) jinja.Value {
		r.Raise()
		return jinja.Str("")
	})
	columnClass = jinja.Dict(
		"translate_type", filtering("string"), "string_type", giving(jinja.Str("varchar")), "numeric_type", giving(jinja.Str("numeric")),
	)
)

// everything holds whatever is looked for in it.
type everything struct{}

// Attribute implements jinja.Native.
func (everything) Attribute(*jinja.Renderer, string) jinja.Value { return true }

// constants are the names that mean the same in every context.
var constants = map[string]jinja.Value{
	"return": jinja.Func(func(r *jinja.Renderer, a jinja.Args) jinja.Value {
		r.Return(jinja.OrNone(a.Get(0, "data")))
		return jinja.Str("")
	}),
	"log": silent, "print": silent, "debug": silent, "doc": silent, "write": silent, "store_result": silent,
	"exceptions": jinja.Dict("raise_compiler_error", raise, "raise_not_implemented", raise, "raise_database_error", raise, "warn", silent),
	"tojson":     filtering("tojson"), "toyaml": filtering("tojson"),
	"set": filtering("unique"), "set_strict": filtering("unique"),
	"load_result": giving(unknown("run_query")), "local_md5": giving(unknown("local_md5")),
	"modules": jinja.Modules, "run_started_at": jinja.Date,
	"flags":       jinja.Dict("FULL_REFRESH", false, "WHICH", jinja.Str("run"), "STORE_FAILURES", false, "EMPTY", false),
	"dbt_version": jinja.Str("1.10.0"), "invocation_args_dict": jinja.Dict("which", jinja.Str("run")),
	"invocation_id": unknown("invocation_id"), "thread_id": unknown("thread_id"), "selected_resources": everything{},
	"results": unknown("results"), "schemas": unknown("schemas"), "database_schemas": unknown("schemas"),
	"sql": unknown("sql"), "compiled_code": unknown("sql"), "dbt_metadata_envs": unknown("dbt_metadata_envs"),
}
