package git

import (
	"context"
	"fmt"
	"strings"
)

// Index is Tree for what is staged.
func (r *Repository) Index(ctx context.Context) (map[string]Entry, error) {
	listing, err := Run(ctx, r.Root, "-c", "core.fsmonitor=false", "ls-files", "-z", "--stage")
	entries := map[string]Entry{}
	for line := range strings.SplitSeq(listing, "\x00") {
		head, name, _ := strings.Cut(line, "\t")
		switch fields := strings.Fields(head); {
		case len(fields) != 3:
		case fields[2] != "0":
			return nil, fmt.Errorf("%s has a conflict that is not resolved", name)
		default:
			entries[name] = Entry{Mode: fields[0], ID: fields[1]}
		}
	}
	return entries, err
}
