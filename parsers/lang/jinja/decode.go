package jinja

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/riverhead-lineage/riverhead/parsers/eval"
)

// Decode reads JSON, or else YAML, as a value that many renderers may share. Each string knows its line, in a file
// that is left for the caller to name.
func Decode(text string) (Value, error) {
	if json.Valid([]byte(text)) { // YAML allows no tabs between values, and no escaped slash
		text = strings.ReplaceAll(strings.ReplaceAll(text, "\t", " "), `\/`, "/")
	}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		return None, err
	}
	return anchors{}.convert(&document), nil
}

// anchors has the values of the nodes that others may repeat, so that each is converted once.
type anchors map[*yaml.Node]Value

func (seen anchors) convert(node *yaml.Node) (v Value) {
	if node.Anchor != "" {
		seen[node] = None // within itself
		defer func() { seen[node] = v }()
	}
	switch node.Kind {
	case yaml.DocumentNode:
		return seen.convert(node.Content[0])
	case yaml.AliasNode:
		if known, ok := seen[node.Alias]; ok {
			return known
		}
		return seen.convert(node.Alias)
	case yaml.SequenceNode:
		items := make([]Value, len(node.Content))
		for i, item := range node.Content {
			items[i] = seen.convert(item)
		}
		return &eval.Object{Initial: &eval.List{Items: items}}
	case yaml.MappingNode:
		return &eval.Object{Initial: seen.mapping(node)}
	case yaml.ScalarNode:
		return scalar(node)
	default:
		return None
	}
}

func (seen anchors) mapping(node *yaml.Node) *eval.Map {
	keys, values := make([]Value, 0, len(node.Content)/2), make([]Value, 0, len(node.Content)/2)
	var merged []Value
	for i := 0; i+1 < len(node.Content); i += 2 {
		v := seen.convert(node.Content[i+1])
		if node.Content[i].Tag != "!!merge" {
			keys, values = append(keys, seen.convert(node.Content[i])), append(values, v)
		} else if list := ListOf(v); list != nil {
			merged = append(merged, list...)
		} else {
			merged = append(merged, v)
		}
	}
	entries := eval.MapOf(keys, values)
	for _, from := range merged {
		own, other := entries, MapOf(from)
		for i, key := range other.Keys {
			if own.At(key) == nil && len(keys) < 10_000 {
				keys, values = append(keys, key), append(values, other.Values[i])
			}
		}
		entries = eval.MapOf(keys, values)
	}
	return entries
}

func scalar(node *yaml.Node) Value {
	switch node.Tag {
	case "!!null":
		return None
	case "!!bool":
		return node.Value[0]|0x20 == 't'
	case "!!int", "!!float":
		if n, err := strconv.Atoi(node.Value); err == nil {
			return n
		}
		if f, err := strconv.ParseFloat(node.Value, 64); err == nil {
			return f
		}
	}
	line := node.Line
	if node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
		line++
	}
	return new(eval.Written(node.Value, eval.Origin{Line: line}))
}

// MapOf gives the entries that a decoded map started with, and none for any other value.
func MapOf(v Value) *eval.Map {
	if o, ok := v.(*eval.Object); ok {
		if entries, ok := o.Initial.(*eval.Map); ok {
			return entries
		}
	}
	return &eval.Map{}
}

// ListOf gives the items that a decoded list started with, or nil.
func ListOf(v Value) []Value {
	if o, ok := v.(*eval.Object); ok {
		if list, ok := o.Initial.(*eval.List); ok {
			return list.Items
		}
	}
	return nil
}

// FromJSON converts what encoding/json gives.
func FromJSON(decoded any) Value {
	switch v := decoded.(type) {
	case string:
		return Str(v)
	case bool:
		return v
	case float64:
		if v == float64(int(v)) {
			return int(v)
		}
		return v
	case []any:
		items := make([]Value, len(v))
		for i, item := range v {
			items[i] = FromJSON(item)
		}
		return &eval.Object{Initial: &eval.List{Items: items}}
	case map[string]any:
		var pairs []Value
		for _, key := range slices.Sorted(maps.Keys(v)) {
			pairs = append(pairs, key, FromJSON(v[key]))
		}
		return Dict(pairs...)
	}
	return None
}
