package store

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// A NotFoundError is an unknown or ambiguous name, with the names that may have been meant. It Is ErrNotFound.
type NotFoundError struct {
	Name        string
	Table       string // set when Name is a column
	Ambiguous   bool   // each suggestion is a table that the name fits
	Suggestions []string
}

func (e *NotFoundError) Error() string {
	message := "no table is named " + strconv.Quote(e.Name)
	if e.Table != "" {
		message = e.Table + " has no column named " + strconv.Quote(e.Name)
	} else if e.Ambiguous {
		message = "several tables are named " + strconv.Quote(e.Name)
	}
	if len(e.Suggestions) > 0 {
		message += "; did you mean " + strings.Join(e.Suggestions, ", ") + "?"
	}
	return message
}

// Is makes the error match ErrNotFound.
func (e *NotFoundError) Is(target error) bool { return target == ErrNotFound }

// LookUp finds a table by its name; else in another letter case; else by the last parts of its name, if only one fits.
func (ix *Index) LookUp(ctx context.Context, name string) (*Vertex, error) {
	for _, key := range TableKeys {
		if err := ix.Fetch(ctx, []string{graph.ShortName(name)}, key); err != nil || ix.nodes.get(name).Exists() {
			return ix.nodes.get(name), err
		}
	}
	typed := Unquoted(name)
	if err := ix.Fetch(ctx, []string{graph.ShortName(typed)}, TableKeys...); err != nil {
		return nil, err
	}
	var same, ending []string
	for n := range ix.nodes.all() {
		switch isSame := strings.EqualFold(n.Name, typed); {
		case !isSame && !EndsInParts(n.Name, typed), !n.Exists(), graph.ShortName(n.Name) != graph.ShortName(typed):
		case isSame:
			same = append(same, n.Name)
		case graph.KindOf(n.Name) != graph.Folder:
			ending = append(ending, n.Name)
		}
	}
	if len(same) == 0 {
		same = ending
	}
	if len(same) == 1 && (same[0] == typed || graph.KindOf(same[0]) != graph.Folder) { // in a path, letter case counts
		return ix.nodes.get(same[0]), nil
	}
	if len(same) > 1 && graph.KindOf(typed) != graph.Folder {
		return nil, &NotFoundError{Name: name, Ambiguous: true, Suggestions: sets.Sorted(same)[:min(len(same), maxSuggestions)]}
	}
	similar := newSuggester(typed)
	err := ix.EachTableList(ctx, func(tables *NameList) {
		for i := range tables.Len() {
			if lower, _ := tables.Lower(i); lower != "" && similar.mayFit(lower) {
				similar.offer(tables.Name(i))
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return nil, &NotFoundError{Name: name, Suggestions: similar.names()}
}

// LookUpBoth is LookUp for the two ends of an edge or path.
func (ix *Index) LookUpBoth(ctx context.Context, from, to string) (source, target *Vertex, err error) {
	if source, err = ix.LookUp(ctx, from); err == nil {
		target, err = ix.LookUp(ctx, to)
	}
	return source, target, err
}

// EndsInParts reports whether a name ends in the given dot-separated parts, in any letter case.
func EndsInParts(name, parts string) bool {
	cut := len(name) - len(parts)
	return cut > 0 && (name[cut-1] == '.' || name[cut-1] == ':') && strings.EqualFold(name[cut:], parts)
}

// Unquoted cleans a name that was copied from SQL.
func Unquoted(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '`' || r == '"' {
			return -1
		}
		return r
	}, strings.TrimSpace(name))
}

// LookUpColumn finds a column in any letter case. A table whose shape is open has every column.
func (ix *Index) LookUpColumn(ctx context.Context, n *Vertex, name string) (string, error) {
	if err := ix.Complete(ctx, []*Vertex{n}, TableKeys...); err != nil {
		return "", err
	}
	table, open := n.Table()
	names := make([]string, len(table.Columns))
	for i, c := range table.Columns {
		names[i] = c.Name
	}
	if slices.Contains(names, name) {
		return name, nil
	}
	typed := strings.ToLower(Unquoted(name))
	isTyped := func(name string) bool { return strings.EqualFold(name, typed) }
	if i := slices.IndexFunc(names, isTyped); i >= 0 && !slices.Contains(names, typed) {
		return names[i], nil
	}
	if open || typed == graph.AllColumns || slices.Contains(names, typed) {
		return typed, nil
	}
	for _, m := range n.Uses {
		for _, c := range n.Use(m).Columns {
			if isTyped(c.Name) {
				return c.Name, nil
			}
		}
	}
	similar := newSuggester(typed)
	for _, name := range names {
		similar.offer(name)
	}
	return "", &NotFoundError{Name: name, Table: n.Name, Suggestions: similar.names()}
}
