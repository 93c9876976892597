package graph

// A File says what became of one file of a source.
type File struct {
	Source string   `json:"source"`
	Path   string   `json:"path"` // slash-separated, from the source's root
	Fate   Fate     `json:"fate"`
	Format string   `json:"format,omitempty"` // that it was read in
	Reason string   `json:"reason,omitempty"` // why it was not read
	Jobs   []string `json:"jobs,omitempty"`   // the names of the jobs that start in it
	Calls  []string `json:"calls,omitempty"`  // the other files that those read
	Writes int      `json:"writes,omitempty"` // how many statements of those jobs write, or may
	Traced int      `json:"traced,omitempty"` // how many of them were understood

	Digest uint64 `json:"-"` // of its content
	// Mentions has the words of a text that was not read, and that no gap stands for.
	Mentions Mentions `json:"-"`
	// Lookups is ingest's own record of what the file's jobs asked of other files and jobs, and what they offer them.
	Lookups []byte `json:"-"`
}

// A Fate is what became of a file.
type Fate string

// The fates of a file.
const (
	Read        Fate = "read"
	ReadThrough Fate = "read_through" // as part of the jobs that call it
	NotRead     Fate = "not_read"
)

// GapUnreadFile is the code of a File's Doubt. Its Subject is the file.
const GapUnreadFile = "unread_file"

// Doubt gives the gap that a file with Mentions is to the answers about a table that it mentions.
func (f *File) Doubt() Gap {
	return Gap{
		Source: f.Source, Job: f.Path, File: f.Path, Severity: Warning, Code: GapUnreadFile, Subject: f.Path, Mentions: f.Mentions,
		Message: "this file was not read (" + f.Reason + "); declare what it reads and writes in riverhead.yaml, or accept it there",
	}
}

// GapIdleAnswer is the code of an answer in riverhead.yaml that matches no gap. Its Subject is what the answer names.
const GapIdleAnswer = "idle_answer"
