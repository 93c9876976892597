package ingest

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/riverhead-lineage/riverhead/internal/secret"
	"github.com/riverhead-lineage/riverhead/parsers/engine"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// The failures that callers tell apart.
var (
	ErrBadInput    = errors.New("bad input")
	ErrTooLarge    = errors.New("the input is too large")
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
	resolve.Options
	Encoding string // of files with no byte order mark; UTF-8 if empty
	Schema   Schema
	Params   []map[string]string // the rows of parameter tables
	Fold     *regexp.Regexp      // tables to bridge over
	Exclude  *regexp.Regexp      // tables to leave out

	Source   string // instead of the name of the repository or folder
	Moved    bool   // the source of that name now lives at this place
	Force    bool   // trace even an input that has not changed
	Version  string // of the program, since another version may read the same files differently
	MaxBytes int64  // that all compressed files together may unpack to; 0 for no limit

	// Progress is told how many jobs have been traced. It is called from one goroutine at a time.
	Progress func(done, total int)
}

// Validate reports an option that no run could use.
func (o *Options) Validate() error {
	if o.Dialect != "" {
		if _, ok := engine.Named(o.Dialect); !ok {
			return refuse(ErrBadInput, "unknown dialect %q: choose from %s", o.Dialect, strings.Join(engine.Names(), ", "))
		}
	}
	if strings.Contains(o.Source, "/") {
		return refuse(ErrBadInput, "the source %q has a slash in its name", o.Source)
	}
	_, err := encodingNamed(o.Encoding)
	return err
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

// settings is a digest of the options that shape lineage.
func (o *Options) settings() string {
	digest := xxhash.New()
	fmt.Fprintf(digest, "%q %q %q %q %q %x", o.Dialect, o.Database, o.Encoding, o.Systems, o.Catalogs, o.Schema.digest)
	for _, pattern := range []*regexp.Regexp{o.Fold, o.Exclude} {
		if pattern != nil {
			fmt.Fprintf(digest, "%q", pattern)
		}
		fmt.Fprint(digest, ";")
	}
	for _, values := range append([]map[string]string{o.Vars}, o.Params...) {
		fmt.Fprintf(digest, "%q", withoutSecrets(values)) // the digest is stored, and a password could be guessed from it
	}
	return fmt.Sprintf("%016x", digest.Sum64())
}
