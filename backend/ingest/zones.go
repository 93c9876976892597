package ingest

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/riverhead-lineage/riverhead/backend/ingest/settings"
	"github.com/riverhead-lineage/riverhead/parsers/repo"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// A zone is the part of a source that is read with one set of options. A file's zone depends on the source alone, and
// not on the path that an ingest was given.
type zone struct {
	opts      Options
	values    repo.Values
	reader    *reader
	answers   []settings.Answer
	roles     map[string]string // the files of the tree that are its schema or parameters, as their Format
	digest    uint64
	schema    []*resolve.Job
	decisions []resolve.Decision // for the schema
}

func (u *update) newZone(opts Options, answers []settings.Answer) (*zone, error) {
	opts.Vars = withoutSecrets(opts.Vars)
	z := &zone{opts: opts, answers: answers, digest: opts.digest(answers)}
	z.values = repo.Values{Vars: opts.Vars, Params: opts.Params, Targets: opts.Targets}
	for _, job := range opts.Schema.ddl {
		own := *job
		own.Options, own.Private = &z.opts.Options, true
		z.schema = append(z.schema, &own)
	}
	if opts.Schema.undecoded {
		u.summary.note("in the schema, %s", undecodedAdvice)
	}
	if slices.ContainsFunc(opts.Params, hasUndecoded) {
		u.summary.note("in the parameter table, %s", undecodedAdvice)
	}
	var err error
	z.reader, err = newReader(opts.Encoding, &u.intake)
	return z, err
}

func (t *tree) zoneOf(name string) *zone {
	if len(t.zones) == 1 {
		return t.zones["."]
	}
	for t.zones[name] == nil {
		name = path.Dir(name)
	}
	return t.zones[name]
}

// settle finds the zones, given the settings files in the tree.
func (t *tree) settle(settingsFiles nameSet) (err error) {
	if t.asked && t.opts.Settings == nil {
		t.zones["."], err = t.plainZone()
		return err
	}
	starts := setOf(slices.Collect(maps.Keys(t.kept))...)
	starts["."] = true
	for name := range settingsFiles {
		starts[path.Dir(name)] = true
	}
	alike := map[string]*zone{}
	for _, start := range slices.Sorted(maps.Keys(starts)) {
		values, files := t.keptAt(start), []string{}
		if named := values.One(settings.Config); named != "" {
			files = append(files, t.localPath(named))
		} else {
			own := t.nearestSettings(start, settingsFiles)
			if outer := values.One(settings.FolderConfig); outer != "" && t.isForeign(outer) && exists(outer) {
				files = append(files, outer)
			}
			if own != "" {
				files = append(files, own)
			}
		}
		key := fmt.Sprintf("%q %q", values, files)
		if alike[key] == nil {
			if alike[key], err = t.zoneWith(values, files); err != nil {
				return refuse(ErrBadInput, "%w%s", err, t.adviceOnKept(start))
			}
		}
		t.zones[start] = alike[key]
	}
	return nil
}

func (t *tree) zoneWith(values settings.Values, files []string) (*zone, error) {
	var answers []settings.Answer
	var ruleFiles []ruleFile
	for _, name := range files {
		text, err := readAll(t.find(name)[0])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, withoutPath(err))
		}
		file, err := settings.Parse(name, text, t.command())
		if err != nil {
			return nil, err
		}
		if named := slices.Concat(file.Values[settings.Schema], file.Values[settings.Params]); t.uploaded && !filepath.IsAbs(name) &&
			slices.ContainsFunc(named, filepath.IsAbs) {
			return nil, fmt.Errorf("%s: an upload can name only its own files", name)
		}
		values, answers = values.Over(file.Values), append(answers, file.Answers...)
		ruleFiles = append(ruleFiles, t.newRuleFile(file.Annotations, name, folderOf(name)))
	}
	opts, err := t.opts.with(values, t.find)
	if err != nil {
		return nil, err
	}
	opts.ruleFiles, opts.Masks = ruleFiles, t.masks(ruleFiles)
	z, err := t.newZone(opts, answers)
	z.roles = map[string]string{}
	for role, paths := range map[string][]string{"schema": opts.SchemaPaths, "parameters": opts.ParamPaths} {
		for _, at := range paths {
			z.roles[t.localPath(at)] = role
		}
	}
	return z, err
}

func (u *update) command() string {
	if u.opts.Settings == nil {
		return "ingest"
	}
	return u.opts.Settings.Command
}
