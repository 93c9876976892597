package graph

import "strings"

// An Annotation is what a source says beside its lineage: who owns something, or what a column holds.
type Annotation struct {
	Source  string
	Key     string // one of those below
	Subject string // a pattern, or with a Job a table's name
	Column  string // with a Job, the column or field that it is about; empty for the whole table
	Value   string

	Job  string // the name of the job that says it; empty where a file of rules does
	From string // as in Owner
	File string
	Line int

	// The rest is of a file of rules.
	Place   string // tells the file from all others: its absolute path, or its name in an upload
	Section string // of a CODEOWNERS file
	Folder  string // in the source, where its paths start; empty for the source's root or above
	Inset   string // the source's root as it would name that, if its paths start above
}

// The keys of an Annotation.
const (
	TableOwnerKey = "owner"       // Value owns the tables
	PathOwnerKey  = "path-owner"  // Value owns the files
	CodeOwnersKey = "code-owners" // a line of CODEOWNERS; Value has its owners, with spaces between
	TagKey        = "tag"         // the columns have the tag Value
	MaskKey       = "mask"        // the function Subject hides what it is given
	ProductKey    = "product"     // the tables are read where Riverhead cannot see
)

// MatchesTable reports whether a pattern, in lower case, matches a dataset's name or its last parts.
func MatchesTable(pattern, name string) bool {
	for name = strings.ToLower(name); !Matches(pattern, name); {
		i := strings.IndexAny(name, ".:")
		if i < 0 || name[i] == '.' && strings.Contains(name[:i], "/") {
			return false
		}
		name = name[i+1:]
	}
	return true
}

// Matches reports whether a text is a pattern in which each * stands for any characters.
func Matches(pattern, text string) bool {
	start, pattern, open := strings.Cut(pattern, "*")
	text, ok := strings.CutPrefix(text, start)
	if !ok || !open {
		return ok && text == ""
	}
	for {
		part, rest, more := strings.Cut(pattern, "*")
		if !more {
			return strings.HasSuffix(text, part)
		}
		if _, text, ok = strings.Cut(text, part); !ok {
			return false
		}
		pattern = rest
	}
}
