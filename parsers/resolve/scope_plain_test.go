package resolve

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// The short cut is not taken where formulas are asked for.
func TestShortCutGivesWhatLookupDoes(t *testing.T) {
	all := fixtures(t)
	random := rand.New(rand.NewPCG(3, 4))
	for i := range 5 * len(all) {
		f := all[i%len(all)]
		if words := strings.Split(f.sql, " "); i >= len(all) {
			words[random.IntN(len(words))] = words[random.IntN(len(words))]
			f.sql = strings.Join(words, " ")
		}
		quick := Analyze(Options{Results: true, Uses: true}, jobsOf(f.dialect, f.sql)...)
		for k, slow := range Analyze(Options{Results: true, Uses: true, Formulas: true}, jobsOf(f.dialect, f.sql)...) {
			if !reflect.DeepEqual(slow.Job, quick[k].Job) {
				t.Fatalf("%s: %s\n%s", f.dialect, f.sql, cmp.Diff(slow.Job, quick[k].Job))
			}
		}
	}
}
