package store

import (
	"context"
)

// A Backend keeps encoded jobs in a database and finds them by key. NewStore makes a Store of it.
type Backend interface {
	// Version is the version that a Read would see now. Each Write draws a new one at random, so that a store that
	// was emptied or restored is never taken for the one that it replaced.
	Version(ctx context.Context) (int64, error)
	// Read lends out a snapshot that no write disturbs. It may call use again, which must then start afresh.
	Read(ctx context.Context, use func(Snapshot) error) error
	// Write waits for other writers, then applies the update that plan makes, all or nothing. It may call plan again.
	Write(ctx context.Context, plan func(Snapshot) (Update, error)) error
	Close() error
}

// A Snapshot is one version of a Backend. Its lists come in any order, and may repeat themselves.
type Snapshot interface {
	Version() int64
	// Changed gives the IDs of the jobs written or removed since a version, if that is still in the change log.
	Changed(ctx context.Context, since int64) (ids []string, logged bool, err error)
	// Outlines visits at least the jobs that have one of the terms under the key.
	Outlines(ctx context.Context, key Key, terms []string, visit func(*Outline)) error
	// Details gives the Record.Detail of each of the jobs that exists.
	Details(ctx context.Context, ids []string) (map[string][]byte, error)
	// Shelves gives the Change.Shelf of each of the jobs that has one.
	Shelves(ctx context.Context, ids []string) (map[string]int64, error)
	// PageNames gives the names that start with a prefix, which ends in a slash.
	PageNames(ctx context.Context, prefix string) ([]string, error)
	// Pages gives each of the pages that exists.
	Pages(ctx context.Context, names []string) ([]Page, error)
	Folders(ctx context.Context) ([]string, error)
	Locations(ctx context.Context) (map[string][]string, error)
}

// LoggedWrites is how many writes a Backend keeps in its change log. A reader that falls further behind loads anew.
const LoggedWrites = 256

// A Key is a way to find jobs. Its values are part of the stored format.
type Key uint8

// The keys. Where one has terms, the comment names them.
const (
	AllJobs    Key = iota
	ByID           // the job's ID
	BySource       // its source
	ByFile         // its File or one of its Calls, or a folder above
	ByFunction     // the ShortName of a function that it calls
	ByRead         // the ShortName of a table that it reads
	ByWrite        // the ShortName of a table that it writes
	ByDeclared     // the ShortName of a table that it declares
	WithGaps
	ByDeadEnd  // the ShortName of a table that it reads in a dead end
	ByOtherUse // the ShortName of a table that it uses, and that no other key finds it by
	ByRoutine  // the ShortName of the routine that it is
	ByInvoked  // the ShortName of a routine that it calls
)

// An Update is what one write does.
type Update struct {
	Jobs  []Change // no two of one job
	Pages []Page   // no two of one name
}

// Empty reports whether there is nothing to write.
func (u Update) Empty() bool { return len(u.Jobs) == 0 && len(u.Pages) == 0 }

// A Change adds, replaces or removes a job.
type Change struct {
	ID  string
	Old *Outline // nil for a new job
	New *Record  // nil to remove it

	Shelf int64 // that the job stands on, from 1; NewStore's Store fills it in
}
