package settings

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/riverhead-lineage/riverhead/graph"
)

const (
	owners   = "owners"
	tags     = "tags"
	masks    = "masks"
	products = "products"
)

// Annotating lists the settings that become annotations.
var Annotating = []string{owners, tags, masks, products}

// IsNoFlag is true of the settings that only a file can hold.
func IsNoFlag(key string) bool { return isAnswers(key) || slices.Contains(Annotating, key) }

// NotYAML explains why a settings file could not be decoded. The library's message says little of the likeliest slip.
func NotYAML(path string, text []byte, err error) error {
	unquoted := regexp.MustCompile(`(?:^|[\[{,]|[:-] )\s*(\*\W|@)`)
	for i, line := range strings.Split(string(text), "\n") {
		if line, _, _ = strings.Cut(line, "#"); unquoted.MatchString(line) {
			return fmt.Errorf("%s:%d: %w; put quotes around a name that starts with * or @", path, i+1, err)
		}
	}
	return fmt.Errorf("%s: %w", path, err)
}

var examples = map[string]string{
	owners:   `each owner with its tables and paths, such as finance: ["ads.*", reports/]`,
	tags:     `each tag with its columns, such as pii: [ods.users.phone, "*.email"]`,
	masks:    "a list of functions, such as [sha2, mask_phone]",
	products: `a list of tables, such as ["ads.*"]`,
}

func (f *File) readAnnotations(from, key string, node *yaml.Node) error {
	groups := []*yaml.Node{{}, node}
	misshapen := func(at *yaml.Node) error { return fmt.Errorf("%s:%d: %s takes %s", from, at.Line, key, examples[key]) }
	if key == owners || key == tags {
		if groups = node.Content; node.Kind != yaml.MappingNode {
			return misshapen(node)
		}
	}
	for group := range slices.Chunk(groups, 2) {
		name := strings.TrimSpace(Unaliased(group[0]).Value)
		if (key == owners || key == tags) && (name == "" || strings.Contains(name, "*") || strings.HasSuffix(name, "/")) {
			return misshapen(group[0])
		}
		for _, item := range flattened(group[1]) {
			if item.Kind != yaml.ScalarNode {
				return misshapen(item)
			}
			a, err := annotation(key, name, strings.TrimSpace(item.Value))
			if err != nil {
				return fmt.Errorf("%s:%d: %s: %w", from, item.Line, key, err)
			}
			if a.From, a.File, a.Line = graph.FromSettings, filepath.ToSlash(from), item.Line; item.Tag != "!!null" && a.Subject != "" {
				f.Annotations = append(f.Annotations, a)
			}
		}
	}
	return nil
}

// flattened gives the items of a list, or else the one value. A list may hold an alias of another.
func flattened(node *yaml.Node) (items []*yaml.Node) {
	if node = Unaliased(node); node.Kind != yaml.SequenceNode {
		return []*yaml.Node{node}
	}
	for _, item := range node.Content {
		if item = Unaliased(item); item.Kind == yaml.SequenceNode {
			items = append(items, item.Content...)
		} else {
			items = append(items, item)
		}
	}
	return items
}

func annotation(key, name, written string) (graph.Annotation, error) {
	a := graph.Annotation{Subject: strings.ToLower(strings.ReplaceAll(written, "`", "")), Value: name}
	switch {
	case key == tags:
		a.Key, a.Value = graph.TagKey, strings.ToLower(name)
	case key == products:
		a.Key = graph.ProductKey
	case key == masks:
		if a.Key, a.Subject = graph.MaskKey, strings.TrimSuffix(a.Subject, "()"); strings.ContainsAny(a.Subject, "*(), ") {
			return a, errors.New("give each function by its name alone")
		}
	case strings.Contains(written, "/") && graph.SystemOf(written) == "":
		a.Key, a.Subject = graph.PathOwnerKey, "/"+strings.TrimLeft(strings.TrimPrefix(written, "./"), "/")
	default:
		a.Key = graph.TableOwnerKey
	}
	return a, nil
}
