package graph

import (
	"maps"
	"slices"

	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// Fold bridges over the tables that drop picks: what fed one of them now feeds what it fed, column by column, through
// the jobs of all the links between. The result is merged and sorted as by Merge.
func Fold(links []Link, drop func(table string) bool) []Link {
	into, scratches := map[string][]Link{}, map[string]*Scratch{}
	for _, link := range links {
		into[link.To] = append(into[link.To], link)
		for _, table := range [...]string{link.From, link.To} {
			if _, asked := scratches[table]; !asked {
				if scratches[table] = nil; drop(table) {
					scratches[table] = new(Scratch)
				}
			}
		}
	}
	feedsOf := func(table string) (feeds []Feed) {
		for _, link := range into[table] {
			feeds = append(feeds, Feed{From: link.From, Columns: link.Columns, Via: scratches[link.From]})
		}
		return feeds
	}
	for table, s := range scratches {
		if s != nil {
			s.Feeds = feedsOf(table)
		}
	}
	folded := []Link{}
	for target := range maps.Keys(into) {
		if scratches[target] != nil {
			continue
		}
		onward := linksOnTheWay(target, into, scratches)
		for _, edge := range Merge(Bridge(feedsOf(target), target)) {
			folded = append(folded, Link{edge, jobsFrom(edge.From, onward, scratches)})
		}
	}
	slices.SortFunc(folded, func(a, b Link) int { return compareEdges(a.Edge, b.Edge) })
	return folded
}

// linksOnTheWay gives, by their sources, the links that lead to a table through nothing but scratches.
func linksOnTheWay(target string, into map[string][]Link, scratches map[string]*Scratch) map[string][]Link {
	onward := map[string][]Link{}
	for waiting := []string{target}; len(waiting) > 0; waiting = waiting[1:] {
		for _, link := range into[waiting[0]] {
			if scratches[link.From] != nil && onward[link.From] == nil {
				waiting = append(waiting, link.From)
			}
			onward[link.From] = append(onward[link.From], link)
		}
	}
	return onward
}

func jobsFrom(source string, onward map[string][]Link, scratches map[string]*Scratch) (jobs []string) {
	met := map[string]bool{}
	for waiting := []string{source}; len(waiting) > 0; waiting = waiting[1:] {
		for _, link := range onward[waiting[0]] {
			if jobs = append(jobs, link.Jobs...); scratches[link.To] != nil && !met[link.To] {
				met[link.To], waiting = true, append(waiting, link.To)
			}
		}
	}
	return sets.Sorted(jobs)
}
