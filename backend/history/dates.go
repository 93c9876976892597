package history

import (
	"sort"
	"time"

	"github.com/riverhead-lineage/riverhead/internal/git"
)

// timesOf gives commits rising times, none in the future. As many as can keep their own; a commit from a wrong clock
// takes that of its nearest neighbour, so that it moves no others. Those of one second differ by nanoseconds.
func timesOf(commits []git.Commit, now time.Time) []time.Time {
	// The longest rising chain: ends has the earliest end of a chain of each length.
	var ends []int
	before, last := make([]int, len(commits)), -1
	for i, c := range commits {
		if c.Time.After(now) {
			continue
		}
		length := sort.Search(len(ends), func(k int) bool { return commits[ends[k]].Time.After(c.Time) })
		if before[i] = -1; length > 0 {
			before[i] = ends[length-1]
		}
		if length == len(ends) {
			ends, last = append(ends, i), i
		}
		ends[length] = i
	}
	times, next := make([]time.Time, len(commits)), now.Truncate(time.Second)
	for i := len(commits) - 1; i >= 0; i-- {
		if times[i] = commits[i].Time; i == last {
			next, last = times[i], before[i]
		} else if times[i].After(next) {
			times[i] = next
		}
	}
	for i := 1; i < len(times); i++ {
		if !times[i].After(times[i-1]) {
			times[i] = times[i-1].Add(1)
		}
	}
	return times
}
