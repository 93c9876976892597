package code

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/lang/jvm"
	"github.com/riverhead-lineage/riverhead/parsers/lang/program"
	"github.com/riverhead-lineage/riverhead/parsers/lang/python"
	"github.com/riverhead-lineage/riverhead/parsers/lang/shell"
)

var languages = []*program.Language{python.Language, jvm.Java, jvm.Scala}

func languageOf(file parsers.File) *program.Language {
	own := extension(file.Path)
	for _, language := range languages {
		if slices.Contains(language.Extensions, own) {
			return language
		}
	}
	if first, _, _ := strings.Cut(file.Text[:min(len(file.Text), 100)], "\n"); own == "" && strings.HasPrefix(first, "#!") && strings.Contains(first, "python") {
		return python.Language
	}
	return nil
}

func parse(file parsers.File) *program.File {
	if isNotebook(file) {
		return parseNotebook(file)
	}
	language := cmp.Or(languageOf(file), python.Language)
	return &program.File{Path: file.Path, Language: language, Tree: language.Parse(strings.Repeat("\n", max(file.Line-1, 0)) + file.Text)}
}

// rooted spells a path from the source's root as Builder.Open takes it.
func rooted(name string) string { return shell.Root + "/" + name }

// An index finds a source's programs by their names.
type index struct {
	byStem   map[string][]string // a file's name without its extension, and a folder's
	byFolder map[string][]string
}

// files implements program.Files.
type files struct {
	job    parsers.Builder
	index  *index
	parsed map[string]*program.File
	loaded []*program.File
	found  map[[3]string]*program.File
}

func (f *files) all() *index {
	if f.index == nil {
		f.index, _ = f.job.Once("programs", func(job parsers.Builder) any {
			made := &index{byStem: map[string][]string{}, byFolder: map[string][]string{}}
			var extensions []string
			for _, language := range languages {
				extensions = append(extensions, language.Extensions...)
			}
			for _, name := range job.ListTyped(extensions...) {
				stem, folder := strings.TrimSuffix(path.Base(name), path.Ext(name)), path.Dir(name)
				made.byStem[stem] = append(made.byStem[stem], name)
				for at := folder; at != "." && extension(name) == ".py" && !slices.Contains(made.byStem[path.Base(at)], at); at = path.Dir(at) {
					made.byStem[path.Base(at)] = append(made.byStem[path.Base(at)], at)
				}
				made.byFolder[folder] = append(made.byFolder[folder], name)
			}
			return made
		}).(*index)
	}
	return f.index
}

func (f *files) at(name string) *program.File {
	file, seen := f.parsed[name]
	if !seen {
		file, _ = f.job.Once("program "+name, func(job parsers.Builder) any {
			if text, ok := job.At(name); ok && len(text.Text) <= maxProgramBytes {
				return parse(text)
			}
			return nil
		}).(*program.File)
		f.parsed[name] = file
	}
	return file
}

func (f *files) use(file *program.File) *program.File {
	if file != nil && file.Tree != nil && !slices.Contains(f.loaded, file) {
		f.loaded = append(f.loaded, file)
	}
	return file
}

// libraries are never a file of the source that happens to have the name, unless that lies beside its importer.
var libraries = strings.Fields(`abc airflow argparse awsglue boto3 calendar collections configparser copy csv datetime dateutil delta enum functools
	glob google io itertools json logging math mysql numpy odps operator os pandas pathlib pendulum psycopg2 pyhive pymysql pyspark random re requests
	snowflake sqlalchemy string subprocess sys textwrap time traceback types typing yaml`)

// Module implements program.Files.
func (f *files) Module(dotted string, from *program.File) *program.File {
	name := strings.TrimLeft(dotted, ".")
	wanted, folder := strings.ReplaceAll(name, ".", "/"), path.Dir(from.Path)
	if dots := len(dotted) - len(name); dots > 0 {
		return f.moduleAt(path.Join(folder, strings.Repeat("../", dots-1), wanted))
	}
	if first, _, _ := strings.Cut(name, "."); slices.Contains(libraries, first) {
		return nil
	}
	// Which folders are on the path is not written anywhere, so the nearest file of that name is taken.
	candidates := slices.DeleteFunc(slices.Clone(f.all().byStem[path.Base(wanted)]), func(candidate string) bool {
		return candidate == from.Path || !strings.HasSuffix("/"+strings.TrimSuffix(candidate, ".py"), "/"+wanted)
	})
	if best := nearest(candidates, from.Path); best != "" {
		return f.moduleAt(strings.TrimSuffix(best, ".py"))
	}
	return nil
}

func (f *files) moduleAt(stem string) *program.File {
	known := f.all().byStem[path.Base(stem)]
	switch {
	case slices.Contains(known, stem+".py"):
		return f.use(f.at(stem + ".py"))
	case slices.Contains(f.all().byFolder[stem], path.Join(stem, "__init__.py")):
		return f.use(f.at(path.Join(stem, "__init__.py")))
	case slices.Contains(known, stem) || stem == ".":
		return &program.File{Path: path.Join(stem, "__init__.py"), Language: python.Language}
	}
	return nil
}

// nearest picks the path that shares the most folders with another, and of those the shortest.
func nearest(paths []string, to string) (best string) {
	shared := func(name string) int {
		n := 0
		for n < min(len(name), len(to)) && name[n] == to[n] {
			n++
		}
		return strings.Count(name[:n], "/")
	}
	for _, name := range paths {
		if best == "" || cmp.Or(shared(name)-shared(best), strings.Count(best, "/")-strings.Count(name, "/")) > 0 {
			best = name
		}
	}
	return best
}

// Declaring implements program.Files.
func (f *files) Declaring(class, inPackage string, from *program.File) *program.File {
	if class == "" || class[0] < 'A' || class[0] > 'Z' {
		return nil
	}
	key := [3]string{class, inPackage, path.Dir(from.Path)}
	file, asked := f.found[key]
	if !asked {
		file = f.declaring(class, inPackage, from)
		f.found[key] = file
	}
	return f.use(file)
}

func (f *files) declaring(class, inPackage string, from *program.File) *program.File {
	folder := "/" + strings.ReplaceAll(inPackage, ".", "/")
	named := slices.DeleteFunc(slices.Clone(f.all().byStem[class]), func(name string) bool { return extension(name) == ".py" || extension(name) == "" })
	placed := slices.DeleteFunc(slices.Clone(named), func(name string) bool { return !strings.HasSuffix("/"+path.Dir(name), folder) })
	if inPackage == "" {
		placed = named
	}
	if best := nearest(placed, from.Path); best != "" {
		return f.at(best)
	}
	// A file need not be named after its classes, nor lie in the folder of its package.
	others := named
	if !from.Language.BareCalls {
		others = nil
	} else if inPackage == "" {
		others = f.all().byFolder[path.Dir(from.Path)]
	} else if own, _, found := strings.Cut("/"+from.Path, "/"+strings.Split(inPackage, ".")[0]+"/"); found {
		others = slices.Concat(others, f.all().byFolder[(own + folder)[1:]])
	}
	for _, name := range others {
		if file := f.at(name); file != nil && slices.ContainsFunc(file.Tree.Kids, func(n *program.Node) bool { return n.Kind == program.Class && n.Text == class }) {
			return file
		}
	}
	return nil
}
