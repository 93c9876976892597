package engine

import (
	"iter"
	"math/bits"
	"slices"
)

// Signs are what shows that a script is an engine's.
//
// A pattern is tokens apart by blanks, and patterns are apart by semicolons. A token is a word or mark, with
// alternatives after |; *end for a word that ends so; 'text for a string that starts so; () for anything in parentheses;
// or a class: NAME, STRING, NUMBER, VARIABLE, QUOTED (`a`), DOUBLE ("a"), PROJECT (`a-b.c.d`) or HASHED (#a), and END.
// ^ is the start of a statement or line, and DDL limits a pattern to a table's definition.
type Signs struct {
	Sure       string   // patterns that no engine has unless it lists them too
	Usual      string   // patterns that others may have, but seldom do
	Headers    []string // comments that its tools start a file with
	Extensions []string
}

// Unknown spells a script whose engine is still to be found, so that the least goes wrong whichever it is.
var Unknown = &Engine{Spelling: Spelling{
	DoubleQuotedStrings: true, BackslashEscapes: true, DoubtfulEscapes: true, HashInNames: true,
	SlashComments: true,
}}

// A Set has a bit for each engine, by its place in All.
type Set uint32

// SetOf gives the set of one engine.
func SetOf(e *Engine) Set { return 1 << slices.Index(All, e) }

// Every gives the set of all engines.
func Every() Set { return 1<<len(All) - 1 }

// Has reports whether an engine is in the set.
func (s Set) Has(e *Engine) bool { return s&SetOf(e) != 0 }

// First gives the earliest engine of the set, or of all if it is empty.
func (s Set) First() *Engine { return All[bits.TrailingZeros32(uint32(s))%32] }

// Places yields the places in All of the set's engines.
func (s Set) Places() iter.Seq[int] {
	return func(yield func(int) bool) {
		for ; s != 0 && yield(bits.TrailingZeros32(uint32(s))); s &= s - 1 { //nolint:revive // the condition yields
		}
	}
}

// OfSystem gives the engines whose tables belong to a system.
func OfSystem(system string) (set Set) {
	for i, e := range All {
		if e.System == system {
			set |= 1 << i
		}
	}
	return set
}

// Best gives those of the set's engines that have the highest score.
func Best[N int | float64](among Set, scores []N) (best Set) {
	var top N
	for i := range among.Places() {
		if best == 0 || scores[i] > top {
			best, top = 0, scores[i]
		}
		if scores[i] == top {
			best |= 1 << i
		}
	}
	return best
}

// Patterns that several engines share.
const (
	overwriteSigns = `insert overwrite NAME; `
	hadoopSigns    = overwriteSigns + `stored as NAME; row format delimited|serde; tblproperties (; partitioned by (; load data inpath;
		load data local inpath; insert into table NAME; `
	lateralViewSigns = `lateral view NAME; `
	hiveSigns        = hadoopSigns + lateralViewSigns + `^ set hive|mapred|mapreduce|tez .; ^ msck repair; distribute by; ^ add jar; `
	mySQLSigns       = `DDL auto_increment; DDL default charset; `
	backtickSigns    = `from|join|into|table|view QUOTED; exists QUOTED; `
	stringTypeSigns  = `DDL NAME string; as string ); `
	quotedNameSigns  = `DOUBLE . NAME|DOUBLE; NAME . DOUBLE; join|into|view DOUBLE;
		from DOUBLE where|NAME|END; `
	castSigns     = `:: NAME; `
	qualifySigns  = `qualify row_number|rank|dense_rank (; `
	replaceSigns  = `create or replace table; create or replace temp|temporary table; `
	plpgsqlSigns  = `language plpgsql|'plpgsql; raise notice|exception|info|warning STRING; search_path to|=; ^ get diagnostics NAME = row_count; `
	datePartSigns = `dateadd|datediff|datepart ( year|month|week|day|hour|minute|second|yy|mm|dd|wk|hh|mi|ss|d|m ,; `
	ownerSigns    = `owner to NAME|DOUBLE; `
	storedSigns   = `^ create procedure NAME () begin; ^ create procedure NAME . NAME () begin; `
	olapSigns     = overwriteSigns + backtickSigns + `engine = olap; duplicate|aggregate key (; distributed by hash () buckets;
		distributed by random; ) buckets NUMBER|auto; 'replication_num =; 'dynamic_partition. =; ^ load label; create routine load;
		distributed by hash () properties; create external catalog; DDL NAME largeint|bitmap|hll; `
)
