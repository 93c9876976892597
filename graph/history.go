package graph

import (
	"fmt"
	"slices"
	"time"
)

// A Moment is when lineage changed, and what is known of why.
type Moment struct {
	Time time.Time `json:"date"`
	By   Cause     `json:"by" enum:"commit,ingest,uncommitted,upgrade,upload,run,removal"`
	// Commit made the change where By is ByCommit. Otherwise it was checked out when the change was seen.
	Commit  string `json:"commit,omitempty"`
	Author  string `json:"author,omitempty"`
	Subject string `json:"subject,omitempty"` // the first line of the commit's message
	First   bool   `json:"first,omitempty"`   // it was first seen then, and may be older
}

// A Cause is what brought a change to the store.
type Cause string

// The causes.
const (
	ByCommit      Cause = "commit"
	ByIngest      Cause = "ingest"
	ByUncommitted Cause = "uncommitted" // an ingest of files that differed from their commit
	ByUpgrade     Cause = "upgrade"     // an ingest by another version of Riverhead, which may read the same files better
	ByUpload      Cause = "upload"
	ByRun         Cause = "run" // that an engine logged
	ByRemoval     Cause = "removal"
)

// A Change says how something differs between two dates. It is one byte, since every column edge has room for one.
type Change uint8

// The changes.
const (
	Unchanged Change = iota
	Added
	Removed
	Changed
)

var changeNames = []string{"", "added", "removed", "changed"}

// ChangeOf gives the change of something that was there before, after, or both times.
func ChangeOf(before, after, differs bool) Change {
	switch {
	case before && !after:
		return Removed
	case after && !before:
		return Added
	case differs:
		return Changed
	}
	return Unchanged
}

func (c Change) String() string { return changeNames[c] }

// MarshalText gives its name.
func (c Change) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText reads its name.
func (c *Change) UnmarshalText(name []byte) error {
	i := slices.Index(changeNames, string(name))
	if i < 0 {
		return fmt.Errorf("%q is no change", name)
	}
	*c = Change(i)
	return nil
}

// GapBeforeHistory is the code of a source of which history knows nothing, or only a part, at the date that was asked
// for. Its Subject is the source.
const GapBeforeHistory = "before_history"

// ParseDate reads a day, in UTC, or a time with its zone. It gives the last instant of that day or second.
func ParseDate(text string) (time.Time, error) {
	if day, err := time.Parse(time.DateOnly, text); err == nil {
		return day.AddDate(0, 0, 1).Add(-1), nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateTime, "2006-01-02 15:04:05 -0700"} {
		if t, err := time.Parse(layout, text); err == nil && t.Nanosecond() == 0 {
			return t.UTC().Add(time.Second - 1), nil
		} else if err == nil {
			return t.UTC(), nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is no date: write 2025-01-31, or 2025-01-31T18:00:00+08:00", text)
}

// FormatDate writes a time as ParseDate reads it, to the second, or only its day if it is the end of that.
func FormatDate(t time.Time) string {
	if t = t.UTC(); t.Add(1).Truncate(24 * time.Hour).Equal(t.Add(1)) {
		return t.Format(time.DateOnly)
	}
	return t.Format(time.RFC3339)
}
