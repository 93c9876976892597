package ingest

import (
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/sets"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// An annotating is what a run learns of owners, tags, masks and products. Files of rules are read again by every run, as
// no job depends on them; what a job says lasts until that is traced again or removed.
type annotating struct {
	said    []graph.Annotation // by the jobs that were traced
	removed []string           // the IDs of jobs
}

// placed gives the rules of a file, which is named as the tree would, or by its absolute path.
func (t *tree) placed(rules []graph.Annotation, file, base string) []graph.Annotation {
	place, folder, inset := file, "", ""
	switch root := t.folder(); {
	case !filepath.IsAbs(file):
		if t.root != "" {
			place = realPath(absolute(t.root, file))
		}
		if base != "." {
			folder = base
		}
	case root != "" && holds(realPath(base), root):
		place, inset = realPath(file), relative(realPath(base), root)
		file = relative(root, place)
	default:
		place, file = realPath(file), filepath.Base(file)
	}
	rules = slices.Clone(rules)
	for i := range rules {
		rules[i].Place, rules[i].File, rules[i].Folder, rules[i].Inset = place, file, folder, inset
	}
	return rules
}

// WithMasks gives options under which Trace knows the masking functions of a store's annotations, as Run does.
func (o Options) WithMasks(stored []graph.Annotation) Options {
	var rules []graph.Annotation
	for _, a := range stored {
		if a.Key == graph.MaskKey {
			rules = append(rules, a)
		}
	}
	o.storedMasks = rules
	o.Masks = o.masksOf(rulesIn(o.ruleFiles), "")
	return o
}

// masksOf gives the masking functions of some rules, and those that the other sources have named.
func (o *Options) masksOf(rules []graph.Annotation, source string) (masks []string) {
	for _, rule := range slices.Concat(rules, o.storedMasks) {
		if rule.Key == graph.MaskKey && (rule.Source == "" || rule.Source != source) {
			masks = append(masks, rule.Subject)
		}
	}
	return sets.Sorted(masks)
}

// masks gives those of a zone. A folder's own stored ones are about to be replaced, but an upload's may well stay.
func (t *tree) masks(files []ruleFile) []string {
	if t.uploaded {
		return t.opts.masksOf(rulesIn(files), "")
	}
	return t.opts.masksOf(rulesIn(files), t.Name)
}

// rules gives what the tree's settings and CODEOWNERS say, and the places that were read for it.
func (t *tree) rules(stored []graph.Annotation) (rules []graph.Annotation, read nameSet) {
	read = nameSet{}
	for _, start := range slices.Sorted(maps.Keys(t.zones)) {
		for _, file := range t.zones[start].opts.ruleFiles {
			if !read[file.place] {
				read[file.place], rules = true, append(rules, file.rules...)
			}
		}
	}
	for _, file := range t.codeOwners(stored) {
		read[file.place], rules = true, append(rules, file.rules...)
	}
	return rules, read
}

// A ruleFile is a settings file or a CODEOWNERS.
type ruleFile struct {
	place string
	rules []graph.Annotation
}

func (t *tree) newRuleFile(rules []graph.Annotation, file, base string) ruleFile {
	placed := t.placed(append(rules, graph.Annotation{}), file, base)
	return ruleFile{placed[0].Place, placed[:len(rules)]}
}

func rulesIn(files []ruleFile) (rules []graph.Annotation) {
	for _, file := range files {
		rules = append(rules, file.rules...)
	}
	return rules
}

// hasOwnRules is true of a folder that is worth storing though it may have no job.
func (t *tree) hasOwnRules() bool {
	rules, _ := t.rules(nil)
	return slices.ContainsFunc(rules, func(a graph.Annotation) bool { return t.records[a.File] != nil })
}

func (a *annotating) noteAnnotations(result *resolve.Result) {
	a.said = append(a.said, result.Annotations...)
}

// annotate brings the annotations of every source up to date.
func (u *update) annotate(ctx context.Context) error {
	var ofLoose []ruleFile
	for _, z := range []*zone{u.plain, u.logsZone} {
		if z != nil && len(z.opts.ruleFiles) > 0 {
			ofLoose = z.opts.ruleFiles
		}
	}
	if len(u.trees)+len(u.removed)+len(u.said) == 0 { // as for a pushed event, which must stay cheap
		if held, err := u.holdsRules(ctx, ofLoose); held || err != nil {
			return err
		}
	}
	stored, err := u.store.Annotations(ctx)
	if err != nil {
		return err
	}
	before, after := bySource(stored), bySource(slices.Concat(u.stillSaid(stored), u.said))
	for _, t := range u.trees {
		if t.asked {
			t.replaceRules(after)
		} else if t.dissolved {
			after[t.Name] = nil
		}
	}
	u.adoptRules(after, ofLoose)
	for name := range before {
		after[name] = slices.Clip(after[name])
	}
	for _, name := range slices.Sorted(maps.Keys(after)) {
		list := after[name]
		for i := range list {
			list[i].Source = name
		}
		slices.SortStableFunc(list, compareAnnotations)
		if !slices.Equal(list, before[name]) {
			u.summary.UpToDate = false
			if err := u.store.Annotate(ctx, name, list); err != nil {
				return err
			}
		}
	}
	return nil
}

// holdsRules reports whether the store has the rules of each of some files.
func (u *update) holdsRules(ctx context.Context, files []ruleFile) (bool, error) {
	for _, file := range files {
		if len(file.rules) == 0 {
			continue
		}
		stored, err := u.store.Annotations(ctx, file.rules[0].Key)
		if err != nil || !slices.ContainsFunc(stored, func(a graph.Annotation) bool { return a.Place == file.place }) {
			return false, err
		}
	}
	return true, nil
}

func compareAnnotations(a, b graph.Annotation) int {
	return slices.Compare([]string{a.Key, a.Job, a.Place}, []string{b.Key, b.Job, b.Place})
}

func bySource(annotations []graph.Annotation) map[string][]graph.Annotation {
	lists := map[string][]graph.Annotation{}
	for _, a := range annotations {
		lists[a.Source] = append(lists[a.Source], a)
	}
	return lists
}

// stillSaid leaves out the annotations of the jobs that the run has traced or removed.
func (u *update) stillSaid(stored []graph.Annotation) []graph.Annotation {
	removed := setOf(u.removed...)
	return without(stored, func(a graph.Annotation) bool {
		id := a.Source + "/" + a.Job
		return a.Job != "" && (u.written[id] || removed[id])
	})
}

// replaceRules puts in the rules as they are now: the tree's own, and the copies that other sources have of its files.
func (t *tree) replaceRules(lists map[string][]graph.Annotation) {
	rules, read := t.rules(lists[t.Name])
	for _, old := range lists[t.Name] {
		if filepath.IsAbs(old.Place) && !read[old.Place] && !exists(old.Place) {
			read[old.Place] = true
		}
	}
	for name, list := range lists {
		copies := map[string]graph.Annotation{}
		lists[name] = slices.DeleteFunc(list, func(old graph.Annotation) bool {
			if name == t.Name && (t.stored || t.begun) {
				return old.Job == "" && (t.root != "" || read[old.Place]) // an upload replaces only the files that it has
			}
			if !filepath.IsAbs(old.Place) || !read[old.Place] {
				return false
			}
			copies[old.Place] = old
			return true
		})
		for _, rule := range rules {
			if old, has := copies[rule.Place]; has {
				rule.File, rule.Folder, rule.Inset = old.File, old.Folder, old.Inset
				lists[name] = append(lists[name], rule)
			}
		}
	}
	if t.stored || t.begun {
		lists[t.Name] = append(lists[t.Name], rules...)
	}
}

// adoptRules gives a source of logged jobs the settings that they were read with, where no source has those yet.
func (u *update) adoptRules(lists map[string][]graph.Annotation, files []ruleFile) {
	held := nameSet{}
	for _, list := range lists {
		for _, a := range list {
			held[a.Place] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(u.claimed)) {
		for _, file := range files {
			if u.treeNamed(name) == nil && !held[file.place] {
				held[file.place], lists[name] = true, append(lists[name], file.rules...)
			}
		}
	}
}

// folderOf gives the folder of a path in a tree or on disk.
func folderOf(file string) string {
	if filepath.IsAbs(file) {
		return filepath.Dir(file)
	}
	return path.Dir(strings.TrimPrefix(file, "./"))
}

// Rules gives what the settings files and CODEOWNERS of a traced input say.
func (s *Summary) Rules() []graph.Annotation { return s.rules() }

func (u *update) askedRules() (all []graph.Annotation) {
	for _, t := range u.trees {
		rules, _ := t.rules(nil)
		for _, rule := range rules {
			rule.Source = t.Name
			all = append(all, rule)
		}
	}
	return all
}
