package history

import (
	"slices"
	"sort"
	"time"

	"github.com/riverhead-lineage/riverhead/internal/git"
)

// timesOf gives commits rising times, none in the future. As many as can keep their own; a commit from a wrong clock
// takes that of its nearest neighbour, so that it moves no others. Those of one second differ by nanoseconds.
func timesOf(commits []git.Commit, now time.Time) []time.Time {
	// The longest rising chain, found from its end: starts has the latest start of a chain of each length.
	var starts []int
	follower, sound := make([]int, len(commits)), -1
	for i, c := range slices.Backward(commits) {
		if c.Time.After(now) {
			continue
		}
		length := sort.Search(len(starts), func(k int) bool { return commits[starts[k]].Time.Before(c.Time) })
		if follower[i] = -1; length > 0 {
			follower[i] = starts[length-1]
		}
		if length == len(starts) {
			starts = append(starts, i)
		}
		starts[length] = i
		sound = starts[len(starts)-1]
	}
	times := make([]time.Time, len(commits))
	for i, c := range commits {
		latest := now.Truncate(time.Second)
		if sound >= 0 {
			latest = commits[sound].Time
		}
		if times[i] = c.Time; i == sound {
			sound = follower[i]
		} else if c.Time.After(latest) {
			times[i] = latest
		}
	}
	for i := 1; i < len(times); i++ {
		if !times[i].After(times[i-1]) {
			times[i] = times[i-1].Add(1)
		}
	}
	return times
}
