package store

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func nameListOf(t interface{ Fatal(...any) }, entries [][2]string) *NameList {
	var names namesWriter
	for _, entry := range entries {
		names.add(entry[0], entry[1])
	}
	page := packListing("names", names.content(nil))
	l, err := unpackListing(page, tableListing, listingSum(page))
	if err != nil {
		t.Fatal(err)
	}
	return &l.names
}

func TestHoldingMissesNothing(t *testing.T) {
	text := rapid.StringOfN(rapid.SampledFrom([]rune("abB.订İ")), 0, 4, -1)
	rapid.Check(t, func(t *rapid.T) {
		entries := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) [2]string { return [2]string{text.Draw(t, "name"), text.Draw(t, "comment")} }), 1, 8).Draw(t, "entries")
		names, word := nameListOf(t, entries), strings.ToLower(text.Draw(t, "word"))
		for _, way := range []string{"plain", "signed"} {
			found := slices.Collect(names.Holding(word))
			for i, entry := range entries {
				holds := strings.Contains(strings.ToLower(entry[0]), word) || strings.Contains(strings.ToLower(entry[1]), word)
				if holds && !slices.Contains(found, i) || names.Name(i) != entry[0] {
					t.Fatalf("%s: entry %d is %q, and %v are found", way, i, names.Name(i), found)
				}
			}
			names.sign()
		}
	})
}

// BenchmarkHolding searches as many names as the shelves of 100,000 jobs list.
func BenchmarkHolding(b *testing.B) {
	subjects := strings.Fields("order refund payment visit coupon stock parcel invoice review ticket cart account")
	entries := make([][2]string, 400_000)
	for i := range entries {
		entries[i][0] = fmt.Sprintf("dwd_trade.%s_%d", subjects[i%len(subjects)], i/4)
	}
	names := nameListOf(b, entries)
	for _, way := range []string{"strings.Index", "signatures"} {
		for _, word := range []string{"visit_19920", "net_amt", "order"} {
			b.Run(way+"/"+word, func(b *testing.B) {
				for b.Loop() {
					for i := range names.Holding(word) {
						name, _ := names.Lower(i)
						_ = strings.Contains(name, word)
					}
				}
			})
		}
		names.sign()
	}
}
