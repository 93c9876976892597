package udfs

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/secret"
	"github.com/riverhead-lineage/riverhead/internal/sheet"
	"github.com/riverhead-lineage/riverhead/parsers/engine"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// A Registry says which jars hold which functions. It may be empty.
type Registry []graph.Function

const (
	nameColumn  = "function|function_name|udf|udf_name|name"
	classColumn = "class|class_name"
	jarColumn   = "jar|jars|jar_path|path|url"
)

// complete gives a function the jars that its declaration does not name. A declared class outranks the name, which
// the registry may have for another function.
func (r Registry) complete(f Function) Function {
	if len(f.Jars) > 0 {
		f.From = "declaration"
		return f
	}
	bare := f.Name[strings.LastIndexByte(f.Name, '.')+1:]
	fits := func(entry graph.Function) bool { return f.Class == "" || entry.Class == "" || entry.Class == f.Class }
	for _, matches := range []func(graph.Function) bool{
		func(entry graph.Function) bool {
			return entry.Name == f.Name && f.Class != "" && entry.Class == f.Class
		},
		func(entry graph.Function) bool { return f.Class != "" && entry.Class == f.Class },
		func(entry graph.Function) bool { return entry.Name == f.Name && fits(entry) },
		func(entry graph.Function) bool { return entry.Name == bare && fits(entry) },
	} {
		if i := slices.IndexFunc(r, func(entry graph.Function) bool { return len(entry.Jars) > 0 && matches(entry) }); i >= 0 {
			f.Class, f.Jars, f.From = cmp.Or(f.Class, r[i].Class), r[i].Jars, "registry"
			break
		}
	}
	return f
}

// takenForBuiltIn gives the registry's functions that a statement calls, if they are built into its dialect and not into
// Flink. A Flink job may look like Hive's, the more so if it has functions of its own named after Hive's.
func (r Registry) takenForBuiltIn(statement resolve.Statement) (names []string) {
	for _, name := range statement.BuiltIns {
		if !engine.Flink.Functions.Has(name) && slices.ContainsFunc(r, func(entry graph.Function) bool { return entry.Name == name }) {
			names = append(names, name)
		}
	}
	return names
}

// ReadRegistry reads a registry from a sheet, YAML or JSON. The name is for messages.
func ReadRegistry(name string, r io.Reader) (Registry, error) {
	var registry Registry
	data, err := io.ReadAll(r)
	switch {
	case err != nil:
	case sheet.IsWorkbook(data) || sheet.HasHeader(data, nameColumn+"|"+classColumn, jarColumn):
		err = registry.readSheet(data)
	default:
		err = registry.readYAML(data)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", strings.TrimSpace("registry "+name), err)
	}
	return registry, nil
}

// add notes a function. Several rows for one function add up.
func (r *Registry) add(name, class string, jars ...string) {
	name = strings.ToLower(name)
	i := slices.IndexFunc(*r, func(entry graph.Function) bool { return entry.Name == name && entry.Class == class })
	if i < 0 {
		i, *r = len(*r), append(*r, graph.Function{Name: name, Class: class})
	}
	for jar := range strings.FieldsFuncSeq(strings.Join(jars, ";"), func(r rune) bool { return r == ';' || r == ',' || r == '\n' }) {
		(*r)[i].Jars = set(append((*r)[i].Jars, secret.Mask(strings.TrimSpace(jar))))
	}
}

func (r *Registry) readSheet(data []byte) error {
	rows, err := sheet.Open(bytes.NewReader(data), nameColumn+"|"+classColumn, jarColumn)
	if err != nil {
		return err
	}
	name, class, jar := rows.Column(nameColumn), rows.Column(classColumn), rows.Column(jarColumn)
	return rows.Each(func(row sheet.Row) error {
		if row.Get(name)+row.Get(class) == "" && row.Get(jar) != "" {
			return errors.New("a jar needs a function or a class")
		}
		r.add(row.Get(name), row.Get(class), row.Get(jar))
		return nil
	})
}

// readYAML reads names mapped to a jar, a list of jars or {class, jars}; or a list of {name, class, jars}. Either may
// stand under the key "functions".
func (r *Registry) readYAML(data []byte) error {
	var document yaml.Node
	if err := yaml.Unmarshal(data, &document); err != nil || len(document.Content) == 0 {
		return err
	}
	root := document.Content[0]
	if root.Kind == yaml.MappingNode && len(root.Content) == 2 && root.Content[0].Value == "functions" {
		root = root.Content[1]
	}
	if root.Kind == yaml.ScalarNode {
		return errors.New("expected a sheet with the columns function and jar, or YAML that maps each function to its jar")
	}
	for i := 0; i < len(root.Content); i++ {
		name := ""
		if root.Kind == yaml.MappingNode {
			name = root.Content[i].Value
			i++
		}
		if err := r.addNode(name, root.Content[i]); err != nil {
			return err
		}
	}
	return nil
}

func (r *Registry) addNode(name string, node *yaml.Node) error {
	var entry struct {
		Name, Function, Class string
		Jar, Jars             yaml.Node
	}
	var err error
	if node.Kind == yaml.MappingNode {
		err = node.Decode(&entry)
	} else {
		entry.Jars = *node
	}
	var jars []string
	for _, list := range []yaml.Node{entry.Jar, entry.Jars} {
		var one string
		var many []string
		if !list.IsZero() && list.Decode(&one) != nil {
			err = errors.Join(err, list.Decode(&many))
		}
		jars = append(append(jars, one), many...)
	}
	if name = cmp.Or(name, entry.Name, entry.Function); err != nil || name == "" && entry.Class == "" {
		return fmt.Errorf("line %d: expected a function's name with its jar, its jars, or {class, jars}", node.Line)
	}
	r.add(name, entry.Class, jars...)
	return nil
}
