package datax

import (
	"fmt"
	"strconv"

	"github.com/riverhead-lineage/riverhead/internal/lazy"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// A range of more shards than this stays one table, named as written.
const maxShards = 256

var shardRange = lazy.Regexp(`\[(\d{1,9})-(\d{1,9})\]`)

// shards writes out each name such as orders_[0-31].
func shards(datasets []resolve.Dataset) (all []resolve.Dataset) {
	for _, dataset := range datasets {
		name := dataset.Name
		at := shardRange().FindStringSubmatchIndex(name)
		if at == nil {
			all = append(all, dataset)
			continue
		}
		first, _ := strconv.Atoi(name[at[2]:at[3]])
		last, _ := strconv.Atoi(name[at[4]:at[5]])
		if last < first || len(all)+last-first >= maxShards {
			dataset.Name = "`" + name + "`"
			all = append(all, dataset)
			continue
		}
		for n := first; n <= last; n++ {
			dataset.Name = fmt.Sprintf("%s%0*d%s", name[:at[0]], at[3]-at[2], n, name[at[1]:])
			all = append(all, dataset)
		}
	}
	return all
}
