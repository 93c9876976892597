package settings

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/riverhead-lineage/riverhead/graph"
)

const (
	programs = "programs"
	accept   = "accept"
)

func isAnswers(key string) bool { return key == programs || key == accept }

// An Answer closes gaps: it says what a Program reads and writes, or gives a Reason why the gaps do not count.
type Answer struct {
	From string // the settings file
	Line int

	Program       string
	Reads, Writes []Dataset

	Code, File, Subject string // each that is set must match
	Reason              string
}

// A Dataset is named as in the graph. With no Columns it stands for all of them.
type Dataset struct {
	Name    string
	Columns []string
}

// Matches reports whether a gap is one that the answer closes.
func (a *Answer) Matches(gap *graph.Gap) bool {
	if a.Program != "" {
		standsForWork := gap.Code == graph.GapOpaqueProgram || gap.Code == graph.GapUnsupported ||
			gap.Code == graph.GapMissingFile || gap.Code == graph.GapUnreadFile
		return standsForWork && (strings.EqualFold(a.Program, gap.Subject) || endsAs(a.Program, gap.Subject) || endsAs(a.Program, gap.File))
	}
	return (a.Code == "" || a.Code == gap.Code) && (a.File == "" || liesIn(a.File, gap.File)) &&
		(a.Subject == "" || strings.EqualFold(a.Subject, gap.Subject) || endsAs(a.Subject, gap.Subject))
}

// endsAs matches a pattern with the last segments of a path.
func endsAs(pattern, name string) bool {
	for more := name != ""; more; _, name, more = strings.Cut(name, "/") {
		if matches, _ := path.Match(pattern, name); matches {
			return true
		}
	}
	return false
}

// liesIn is endsAs for a file or one of its folders.
func liesIn(pattern, file string) bool {
	for pattern = strings.Trim(pattern, "/"); file != "." && file != "/" && file != ""; file = path.Dir(file) {
		if endsAs(pattern, file) {
			return true
		}
	}
	return false
}

func (f *File) readAnswers(from, key string, node *yaml.Node) error {
	kind, shape, step := yaml.SequenceNode, "a list, each item with a reason and a code, file or subject", 1
	if key == programs {
		kind, shape, step = yaml.MappingNode, "each program's name, with its reads and writes under it", 2
	}
	if node.Kind != kind {
		return fmt.Errorf("%s:%d: %s takes %s", from, node.Line, key, shape)
	}
	for item := range slices.Chunk(node.Content, step) {
		answer := Answer{From: filepath.ToSlash(from), Line: item[0].Line}
		if key == programs {
			answer.Program = strings.TrimPrefix(item[0].Value, "./")
		}
		if err := answer.read(Unaliased(item[step-1])); err != nil {
			return fmt.Errorf("%s:%d: %s: %w", from, answer.Line, key, err)
		}
		f.Answers = append(f.Answers, answer)
	}
	return nil
}

func (a *Answer) read(node *yaml.Node) error {
	fields := map[string]func(*yaml.Node){
		"code":    func(n *yaml.Node) { a.Code = n.Value },
		"file":    func(n *yaml.Node) { a.File = strings.TrimPrefix(n.Value, "./") },
		"subject": func(n *yaml.Node) { a.Subject = n.Value },
		"reason":  func(n *yaml.Node) { a.Reason = strings.TrimSpace(n.Value) },
	}
	names := "code, file, subject and reason"
	if a.Program != "" {
		fields, names = map[string]func(*yaml.Node){
			"reads":  func(n *yaml.Node) { a.Reads = datasets(n) },
			"writes": func(n *yaml.Node) { a.Writes = datasets(n) },
		}, "reads and writes"
	}
	if node.Kind != yaml.MappingNode {
		return errors.New("expected " + names)
	}
	for pair := range slices.Chunk(node.Content, 2) {
		set, value := fields[pair[0].Value], Unaliased(pair[1])
		switch {
		case set == nil:
			return fmt.Errorf("there is no %q; expected %s", pair[0].Value, names)
		case a.Program == "" && value.Kind != yaml.ScalarNode:
			return fmt.Errorf("%s takes one value", pair[0].Value)
		}
		set(value)
	}
	switch {
	case a.Program != "":
	case a.Reason == "":
		return errors.New("give the reason why the gap does not count")
	case a.Code == "" && a.File == "" && a.Subject == "":
		return errors.New("say which gaps, by code, file or subject")
	}
	return nil
}

// datasets takes a name, names with their columns, or a list of either.
func datasets(node *yaml.Node) (all []Dataset) {
	switch {
	case node.Kind == yaml.SequenceNode:
		for _, item := range node.Content {
			all = append(all, datasets(item)...)
		}
	case node.Kind == yaml.MappingNode:
		for pair := range slices.Chunk(node.Content, 2) {
			dataset := Dataset{Name: datasetName(pair[0].Value)}
			for _, column := range Spell(Unaliased(pair[1])) {
				if column != "" {
					dataset.Columns = append(dataset.Columns, strings.ToLower(column))
				}
			}
			all = append(all, dataset)
		}
	case Unaliased(node).Value != "":
		all = append(all, Dataset{Name: datasetName(Unaliased(node).Value)})
	}
	return all
}

func datasetName(written string) string {
	if written = strings.TrimSpace(written); graph.KindOf(written) != graph.PlainTable {
		return written
	}
	if !strings.ContainsAny(written, ".:") {
		written = "default." + written
	}
	return strings.ToLower(written)
}
