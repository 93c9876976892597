package settings

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"go.yaml.in/yaml/v3"

	"github.com/riverhead-lineage/riverhead/graph"
)

// A File is what a settings file says about reading. Its paths start where its own does.
type File struct {
	Values      Values
	Answers     []Answer
	Annotations []graph.Annotation
}

// Parse reads a settings file, with a command's section over its top level. It passes over the settings of other
// commands and flags.
func Parse(path string, text []byte, command string) (*File, error) {
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		return nil, NotYAML(path, text, err)
	}
	file := &File{}
	if len(document.Content) == 0 {
		return file, nil
	}
	return file, file.read(path, document.Content[0], command)
}

func (f *File) read(path string, section *yaml.Node, command string) error {
	if section.Tag == "!!null" {
		return nil
	}
	if section.Kind != yaml.MappingNode {
		return fmt.Errorf("%s:%d: expected lines of name: value", path, section.Line)
	}
	values := Values{}
	for pair := range slices.Chunk(section.Content, 2) {
		key, value := pair[0].Value, Unaliased(pair[1])
		if singular := strings.TrimSuffix(key, "s"); slices.Contains(Reading, singular) {
			key = singular
		}
		var err error
		switch _, twice := values[key]; {
		case value.Tag == "!!null":
		case twice:
			err = fmt.Errorf("%s:%d: %s is set twice", path, pair[0].Line, key)
		case key == command:
			err = f.read(path, value, "")
		case isAnswers(key):
			err = f.readAnswers(path, key, value)
		case slices.Contains(Annotating, key):
			err = f.readAnnotations(path, key, value)
		case slices.Contains(Reading, key):
			values[key], err = readFlag(path, key, value)
		default:
			if slip := DidYouMean(key, slices.Concat(Reading, Annotating, []string{programs, accept}), 1); slip != "" {
				err = fmt.Errorf("%s:%d: there is no setting %q%s", path, pair[0].Line, pair[0].Value, slip)
			}
		}
		if err != nil {
			return err
		}
	}
	f.Values = f.Values.Over(values)
	return nil
}

func readFlag(path, flag string, node *yaml.Node) ([]string, error) {
	values := Spell(node)
	if len(values) > 1 && (flag == Dialect || flag == Database || flag == Encoding) {
		return nil, fmt.Errorf("%s:%d: %s takes one value", path, node.Line, flag)
	}
	for i, value := range values {
		if name, _, ok := strings.Cut(value, "="); AddsUp(flag) && (!ok || strings.TrimSpace(name) == "") {
			return nil, fmt.Errorf("%s:%d: %s: expected NAME=VALUE", path, node.Line, flag)
		}
		if IsPath(flag) {
			values[i] = PathFrom(path, value)
		}
	}
	return values, nil
}

// Unaliased gives what a node stands for.
func Unaliased(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// Spell gives a setting as its flag would be given, once for each item.
func Spell(node *yaml.Node) (values []string) {
	switch node.Kind {
	case yaml.SequenceNode:
		for _, item := range node.Content {
			if item.Kind == yaml.AliasNode {
				values = append(values, item.Alias.Value)
			} else {
				values = append(values, Spell(item)...)
			}
		}
	case yaml.MappingNode:
		for pair := range slices.Chunk(node.Content, 2) {
			values = append(values, pair[0].Value+"="+Unaliased(pair[1]).Value)
		}
	default:
		values = append(values, node.Value)
	}
	return values
}

// PathFrom makes a path in a settings file start at that file's folder.
func PathFrom(file, path string) string {
	if path == "" || path == "-" || filepath.IsAbs(path) || strings.Contains(path, "://") {
		return path
	}
	return filepath.Join(filepath.Dir(file), path)
}

// DidYouMean offers the name that is within some slips of what was typed, as the end of a message.
func DidYouMean(typed string, names []string, most int) string {
	slips := func(name string) int { return levenshtein.ComputeDistance(strings.ToLower(typed), name) }
	if len(names) > 0 {
		if best := slices.MinFunc(names, func(a, b string) int { return slips(a) - slips(b) }); slips(best) <= most {
			return "; did you mean " + best + "?"
		}
	}
	return ""
}
