package query

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/hmarr/codeowners"

	"github.com/riverhead-lineage/riverhead/graph"
)

// pathRules are one section of a CODEOWNERS, in which the last rule that matches counts, or one owner's paths in a
// riverhead.yaml. A file is tried only against the rules that spell out one of its names, and those that spell out none.
type pathRules struct {
	folder, inset string
	rules         []pathRule
	bySegment     map[string][]int
}

type pathRule struct {
	*graph.Annotation
	excludes bool // GitLab's ! takes a file out of its section, whatever the order
	compiled func() codeowners.Ruleset
}

func newPathRules(first *graph.Annotation) *pathRules {
	return &pathRules{folder: first.Folder, inset: first.Inset, bySegment: map[string][]int{}}
}

func (p *pathRules) add(a *graph.Annotation) {
	pattern, excludes := strings.CutPrefix(a.Subject, "!")
	spelt := ""
	for segment := range strings.SplitSeq(pattern, "/") {
		if segment != "" && !strings.ContainsAny(segment, `*?\`) {
			spelt = segment
		}
	}
	p.bySegment[spelt] = append(p.bySegment[spelt], len(p.rules))
	p.rules = append(p.rules, pathRule{a, excludes, sync.OnceValue(func() codeowners.Ruleset {
		if pattern == "/" && a.Key == graph.PathOwnerKey {
			pattern = "*"
		}
		rules, _ := codeowners.ParseFile(strings.NewReader(inPlainLetters(pattern, true))) // GitHub too skips what it cannot read
		return rules
	})})
}

func (p *pathRules) ownersOf(file string) (owners []graph.Owner) {
	if p.folder != "" {
		var inside bool
		if file, inside = strings.CutPrefix(file, p.folder+"/"); !inside {
			return nil
		}
	}
	file = path.Join(p.inset, file)
	candidates := slices.Clone(p.bySegment[""])
	for segment := range strings.SplitSeq(file, "/") {
		candidates = append(candidates, p.bySegment[segment]...)
	}
	slices.Sort(candidates)
	var last *pathRule
	file = inPlainLetters(file, false)
	for _, i := range slices.Backward(candidates) {
		rule := &p.rules[i]
		if last != nil && !rule.excludes {
			continue
		}
		if match, _ := rule.compiled().Match(file); match != nil && rule.excludes {
			return nil
		} else if match != nil {
			last = rule
		}
	}
	if last == nil {
		return nil
	} else if last.Key == graph.PathOwnerKey {
		return []graph.Owner{ownerIn(last.Annotation, last.Value)}
	}
	for name := range strings.FieldsSeq(last.Value) {
		owners = append(owners, ownerIn(last.Annotation, name))
	}
	return owners
}

// inPlainLetters spells by number each character that the library refuses in a pattern, such as a Chinese one.
func inPlainLetters(text string, isPattern bool) string {
	var plain strings.Builder
	escaped := false
	for _, r := range text {
		switch {
		case isPattern && r == '\\' && !escaped:
			escaped = true
			continue
		case r >= 'a' && r <= 'z', r >= 'A' && r <= 'Z', r >= '0' && r <= '9', strings.ContainsRune("./_-", r),
			isPattern && !escaped && (r == '*' || r == '?'):
			plain.WriteRune(r)
		default:
			fmt.Fprintf(&plain, "(%d)", r)
		}
		escaped = false
	}
	return plain.String()
}
