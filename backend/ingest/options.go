package ingest

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/riverhead-lineage/riverhead/backend/ingest/settings"
	"github.com/riverhead-lineage/riverhead/backend/live"
	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/secret"
	"github.com/riverhead-lineage/riverhead/parsers/engine"
	"github.com/riverhead-lineage/riverhead/parsers/repo"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// The failures that callers tell apart.
var (
	ErrBadInput    = errors.New("bad input")
	ErrTooLarge    = errors.New("the input is too large")
	ErrEmptied     = errors.New("the folder has lost all its jobs")
	ErrSourceTaken = errors.New("the source's name is taken")
)

// A refusal is one of the failures above, in its own words.
type refusal struct {
	error
	kind error
}

func (r refusal) Is(target error) bool { return target == r.kind }

func refuse(kind error, format string, args ...any) error {
	return refusal{fmt.Errorf(format, args...), kind}
}

// Options are the settings of a run.
type Options struct {
	// Settings say how to read files. Without them, and for jobs that come from no file, the next fields do.
	Settings *Settings

	resolve.Options
	Encoding                string // of files with no byte order mark; UTF-8 if empty
	Schema                  Schema
	Params                  []map[string]string // the rows of parameter tables
	SchemaPaths, ParamPaths []string            // where the Settings had those two
	Targets                 []string            // patterns of the paths whose bare SELECT fills a table
	Fold                    *regexp.Regexp      // tables to bridge over
	Exclude                 *regexp.Regexp      // tables to leave out

	ruleFiles   []ruleFile // what the settings files say of owners, tags, masks and products
	storedMasks []graph.Annotation

	Source   string // instead of the name of the repository or folder
	Moved    bool   // the source of that name now lives at this place
	Force    bool   // trace even what has not changed
	Version  string // of the program, since another version may read the same files differently
	MaxBytes int64  // that all compressed files together may unpack to; 0 for no limit

	// Past is set where the input is an earlier version of a source, and happened at that moment. Other sources are read
	// where it needs them, but never traced, and it may lose all its jobs.
	Past *graph.Moment

	// Progress is told how many jobs have been traced. It is called from one goroutine at a time.
	Progress func(done, total int)
}

// Settings are what the user has said for one run. They outrank what a source has kept, which outranks the
// riverhead.yaml nearest above each file.
type Settings struct {
	Flags   settings.Values // with absolute paths
	Command string          // whose section of a settings file counts
	Forget  bool            // what the source has kept

	databases databases
}

// Resolved fills in the fields from the Settings that hold at the top of an input.
func (o Options) Resolved(in Input) (Options, error) {
	u := newUpdate(o)
	trees, err := u.treesToTrace(in)
	if err != nil {
		return o, err
	}
	t := append(trees, u.treeOf(nil, Input{}))[0]
	t.keep()
	if err := t.settle(t.settingsAbove(t.scope)); err != nil {
		return o, err
	}
	o = t.zoneOf(t.scope[0]).opts
	for _, paths := range [][]string{o.SchemaPaths, o.ParamPaths} {
		for i, at := range paths {
			if !filepath.IsAbs(at) && !live.IsURL(at) {
				paths[i] = absolute(t.folder(), at)
			}
		}
	}
	return o, nil
}

// with gives the options that some values stand for. It reads the files that they name with find.
func (o Options) with(values settings.Values, find func(path string) []File) (_ Options, err error) {
	given := o.Settings
	o.Settings = nil
	o.Dialect, o.Database, o.Encoding = values.One(settings.Dialect), values.One(settings.Database), values.One(settings.Encoding)
	o.Vars, o.Systems, o.Catalogs = values.Pairs(settings.Var), values.Pairs(settings.System), values.Pairs(settings.Catalog)
	o.Targets, o.SchemaPaths, o.ParamPaths = values.All(settings.Targets), values.All(settings.Schema), values.All(settings.Params)
	if err := o.Validate(); err != nil {
		return o, err
	}
	o.Settings = given
	if o.Fold, err = AnyOf(settings.Fold, values[settings.Fold]); err != nil {
		return o, err
	}
	if o.Exclude, err = AnyOf(settings.Exclude, values[settings.Exclude]); err != nil {
		return o, err
	}
	named := func(flag string) (files []File) {
		for _, path := range values.All(flag) {
			files = append(files, find(path)...)
		}
		return files
	}
	if o.Schema, err = LoadSchema(named(settings.Schema), o); err == nil {
		o.Params, err = LoadParams(named(settings.Params), o)
	}
	return o, err
}

// AnyOf joins the patterns of a flag, in any letter case. It gives nil if there are none.
func AnyOf(flag string, patterns []string) (*regexp.Regexp, error) {
	// An empty pattern would match every table.
	patterns = slices.DeleteFunc(slices.Clone(patterns), func(pattern string) bool { return pattern == "" })
	if len(patterns) == 0 {
		return nil, nil
	}
	for _, pattern := range patterns {
		if _, err := regexp.Compile(pattern); err != nil {
			return nil, refuse(ErrBadInput, "--%s takes a regular expression, such as '^tmp\\.|_tmp$': %w", flag, err)
		}
	}
	return regexp.Compile("(?i)(?:" + strings.Join(patterns, ")|(?:") + ")")
}

// Validate reports an option that no run could use.
func (o *Options) Validate() error {
	if o.Dialect != "" {
		if _, ok := engine.Named(o.Dialect); !ok {
			return refuse(ErrBadInput, "unknown dialect %q: choose from %s", o.Dialect, strings.Join(engine.Names(), ", "))
		}
	}
	for _, pattern := range o.Targets {
		if _, err := repo.CompileTarget(pattern); err != nil {
			return refuse(ErrBadInput, "%w", err)
		}
	}
	if strings.Contains(o.Source, "/") {
		return refuse(ErrBadInput, "the source %q has a slash in its name", o.Source)
	}
	if _, err := encodingNamed(o.Encoding); err != nil || o.Settings == nil {
		return err
	}
	_, err := Options{}.with(o.Settings.Flags, func(string) []File { return nil })
	return err
}

// ForCaller gives the options for a text that a client sends, under those that it asks for.
func (o Options) ForCaller(dialect, database string, vars map[string]string) (Options, error) {
	o.Dialect, o.Database = cmp.Or(dialect, o.Dialect), cmp.Or(database, o.Database)
	// A client could read the variables back by naming them in its SQL.
	own := o.Vars
	o.Vars = map[string]string{}
	for name, value := range own {
		if !secret.IsKey(name) {
			o.Vars[name] = secret.Mask(value)
		}
	}
	maps.Copy(o.Vars, vars)
	return o, o.Validate()
}

// withoutSecrets masks the passwords among variables, which could not be told from other text once filled in.
func withoutSecrets(vars map[string]string) map[string]string {
	masked := make(map[string]string, len(vars))
	for name, value := range vars {
		if masked[name] = secret.Mask(value); secret.IsKey(name) {
			masked[name] = "***"
		}
	}
	return masked
}

// digest covers the options that shape lineage.
func (o *Options) digest(answers []settings.Answer) uint64 {
	digest := xxhash.New()
	fmt.Fprintf(digest, "%q %q %q %q %q %q %q", o.Version, o.Dialect, o.Database, o.Encoding, o.Systems, o.Catalogs, o.Targets)
	fmt.Fprintf(digest, "%x %v %v %#v %q", o.Schema.digest, o.Fold, o.Exclude, answers, o.Masks)
	for _, values := range append([]map[string]string{o.Vars}, o.Params...) {
		fmt.Fprintf(digest, "%q", withoutSecrets(values)) // the digest is stored, and a password could be guessed from it
	}
	return digest.Sum64()
}
