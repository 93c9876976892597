package query

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// A Directory says who owns tables and jobs. It is not safe for concurrent use.
type Directory struct {
	tables tablePatterns[graph.Owner]
	files  map[string][]*pathRules // by source
	ofFile map[[2]string][]graph.Owner
}

// NewDirectory takes the rules among some annotations.
func NewDirectory(annotations []graph.Annotation) *Directory {
	d := &Directory{files: map[string][]*pathRules{}, ofFile: map[[2]string][]graph.Owner{}}
	type group struct{ source, place, section, owner string }
	groups := map[group]*pathRules{}
	for i := range annotations {
		switch a := &annotations[i]; a.Key {
		case graph.TableOwnerKey:
			d.tables.add(a.Subject, a.Job != "", ownerIn(a, a.Value))
		case graph.PathOwnerKey, graph.CodeOwnersKey:
			key := group{a.Source, a.Place, strings.ToLower(a.Section), ""}
			if a.Key == graph.PathOwnerKey { // those of riverhead.yaml add up
				key.owner = a.Value
			}
			if groups[key] == nil {
				groups[key] = newPathRules(a)
				d.files[a.Source] = append(d.files[a.Source], groups[key])
			}
			groups[key].add(a)
		}
	}
	return d
}

// OwnerKeys are those of the annotations that a Directory is made of.
var OwnerKeys = []string{graph.CodeOwnersKey, graph.TableOwnerKey, graph.PathOwnerKey}

func ownerIn(a *graph.Annotation, name string) graph.Owner {
	return graph.Owner{Name: name, From: a.From, File: a.File, Line: a.Line, Section: a.Section}
}

// IsEmpty reports whether it has no rule. Jobs may still name their own owners.
func (d *Directory) IsEmpty() bool { return d.tables.isEmpty() && len(d.files) == 0 }

// OfTable gives the owners that rules give a table by its name.
func (d *Directory) OfTable(name string) []graph.Owner {
	if name == "" {
		return nil
	}
	return d.tables.matching(name)
}

// OfStatement gives the owners of a statement in a file: those that its job names, and those of the file, or else of
// the job's own. Only the head of the job is needed.
func (d *Directory) OfStatement(job *graph.Job, file string) []graph.Owner {
	owners := job.Owners
	if job.Task != nil {
		for name := range strings.SplitSeq(job.Task.Owner, ",") {
			if name = strings.TrimSpace(name); name != "" && name != "airflow" && !strings.Contains(name, "${") { // airflow is its default
				owners = append(slices.Clip(owners), graph.Owner{Name: name, From: graph.FromScheduler, File: job.File})
			}
		}
	}
	if job.Runs != nil {
		return owners
	}
	ofFile := d.ownersOfFile(job.Source, cmp.Or(file, job.File))
	if len(ofFile) == 0 {
		ofFile = d.ownersOfFile(job.Source, job.File)
	}
	if len(owners) == 0 {
		return ofFile
	}
	return slices.Concat(owners, ofFile)
}

func (d *Directory) ownersOfFile(source, file string) []graph.Owner {
	if d.files[source] == nil || file == "" {
		return nil
	}
	owners, known := d.ofFile[[2]string{source, file}]
	if !known {
		for _, rules := range d.files[source] {
			owners = append(owners, rules.ownersOf(file)...)
		}
		d.ofFile[[2]string{source, file}] = slices.Clip(owners)
	}
	return slices.Clip(owners)
}

// ofWriter gives the owners of the statements with which a job writes a table.
func (d *Directory) ofWriter(job *store.Outline, table string) (owners []graph.Owner) {
	if len(d.files) == 0 && !job.NamesOwners() {
		return nil
	}
	head := job.Head()
	if len(head.Calls) == 0 {
		return d.OfStatement(&head, "")
	}
	files := job.FilesThatWrite(table)
	if len(files) == 0 {
		files = []string{""}
	}
	for _, file := range files {
		owners = append(owners, d.OfStatement(&head, file)...)
	}
	return owners
}

// ofVertex gives all the owners of a table: by its name, and of the jobs that write it, or else of those that declare it.
func (d *Directory) ofVertex(n *store.Vertex) []graph.Owner {
	owners := d.OfTable(n.Name)
	for _, job := range n.Makers() {
		owners = append(owners, d.ofWriter(job, n.Name)...)
	}
	return append([]graph.Owner{}, graph.JoinOwners(owners)...)
}

// JobOwners gives the owners of a job, of all its statements, and of the tables that it writes.
func JobOwners(ctx context.Context, r store.Reader, job *graph.Job) ([]graph.Owner, error) {
	annotations, err := r.Annotations(ctx, OwnerKeys...)
	d := NewDirectory(annotations)
	owners := d.OfStatement(job, "")
	for _, step := range job.Steps {
		owners = slices.Concat(owners, d.OfStatement(job, step.File), d.OfTable(step.Target))
	}
	return graph.JoinOwners(owners), err
}

// OwnerNames gives the names of some owners, sorted and without repeats.
func OwnerNames(owners []graph.Owner) (names []string) {
	for _, owner := range owners {
		names = append(names, owner.Name)
	}
	return sets.Sorted(names)
}

// A Roll collects, for each owner, what is theirs.
type Roll[T any] struct {
	shares  map[string]*T
	origins map[graph.Owner]bool
}

// Add calls give with the share of each owner, once for each name, and returns those names.
func (r *Roll[T]) Add(owners []graph.Owner, give func(share *T)) []string {
	if r.shares == nil {
		r.shares, r.origins = map[string]*T{}, map[graph.Owner]bool{}
	}
	for _, owner := range owners {
		r.origins[owner] = true
	}
	names := OwnerNames(owners)
	for _, name := range names {
		if r.shares[name] == nil {
			r.shares[name] = new(T)
		}
		give(r.shares[name])
	}
	return names
}

// List gives the shares by name, each after finish has told it whose it is.
func (r *Roll[T]) List(finish func(share *T, name string, origins []graph.Owner)) []T {
	var origins []graph.Owner
	for owner := range r.origins {
		origins = append(origins, owner)
	}
	list := []T{}
	for origins = graph.JoinOwners(origins); len(origins) > 0; {
		name, count := origins[0].Name, 1
		for count < len(origins) && origins[count].Name == name {
			count++
		}
		finish(r.shares[name], name, origins[:count:count])
		list, origins = append(list, *r.shares[name]), origins[count:]
	}
	return list
}
