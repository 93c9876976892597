package sql

import (
	"cmp"
	"strings"
)

// isConstraint tells an index or constraint from a column that is called key, index or check.
func (p *grammar) isConstraint() bool {
	switch p.peek(0) {
	case "primary", "foreign":
		return p.peek(1) == "key"
	case "constraint":
		return p.ahead(2).kind == wordToken || isAny(p.peek(1), "primary", "foreign", "unique", "check")
	case "check", "exclude":
		return p.peek(1) == "(" || p.peek(1) == "using"
	case "period":
		return p.peek(1) == "for"
	case "supplemental":
		return p.peek(1) == "log"
	case "unique", "fulltext", "spatial", "key", "index":
		return p.peek(1) == "(" || isAny(p.peek(1), "key", "index", "using", "nulls", "clustered", "nonclustered") ||
			p.is("index") && p.dialect.NamedExpressions && p.isIndexWithType() || p.is("index") && isAny(p.peek(2), "clustered", "nonclustered", "unique", "hash") ||
			p.peek(2) == "using" || p.peek(2) == "(" && (p.isName(3) || p.peek(3) == "(") && p.peek(3) != "max" &&
			!isAny(p.peek(1), "array", "map", "row", "struct", "as")
	}
	return false
}

// isIndexWithType reports whether TYPE comes before the next comma, as in ClickHouse's INDEX i a TYPE minmax.
func (p *grammar) isIndexWithType() bool {
	for i := p.at + 2; p.tokens[i].kind != endToken && !isAny(p.tokens[i].text, ",", ")"); i = max(i, int(p.tokens[i].partner)) + 1 {
		if p.tokens[i].text == "type" {
			return true
		}
	}
	return false
}

// columnDef: name [type | AS expr] {attribute}.
func (p *grammar) columnDef() (def ColumnDef) {
	def.Name = p.label()
	for p.take(".") { // a field of the column
		def.Name += "." + p.identifier()
	}
	p.take(":")
	if p.isName(0) && !isAny(p.peek(0), "as", "comment", "with", "not", "default", "first", "after", "constraint", "generated", "options",
		"alias", "materialized", "ephemeral", "null", "mask", "remove") {
		def.Type = p.dataType()
	}
	filled := fillsItself(def.Type)
	for !p.is(",") && !p.is(")") && !p.is("first") && !p.is("after") && !p.endsStatement() {
		switch {
		case p.take("comment"):
			p.take("=")
			def.Comment = p.stringValue()
		case p.takePair("not", "null"), p.takePair("primary", "key"):
			def.Required = true
		case p.takeAny("identity", "auto_increment", "autoincrement"):
			filled, def.Virtual = true, def.Virtual || p.dialect.InsertsSkipIdentity && !isAny(p.peek(-3), "default")
		case p.is("as") && !isAny(p.peek(1), "identity", "row", "validtime", "transactiontime", "transaction_id", "sequence_number"):
			p.at++
			def.Computed, def.Virtual, filled = p.expr(), p.dialect.InsertsSkipComputed, true
		case p.dialect.NamedExpressions && p.takeAny("materialized", "alias"):
			def.Computed, def.Virtual, def.Invisible, filled = p.expr(), true, true, true
		case p.take("remove"): // a property of the column
			p.next()
		case p.dialect.NamedExpressions && p.takeAny("default", "ttl"):
			if filled = true; p.peek(-1) == "default" {
				def.Computed = p.expr()
			} else {
				p.expr()
			}
		case p.takeAny("invisible", "hidden", "ephemeral"):
			def.Virtual, def.Invisible = true, true
		case p.take("metadata"):
			def.Metadata, filled = true, true
		case p.take("virtual"):
			def.Virtual = def.Virtual || p.dialect.InsertsSkipComputed
		case p.is("options") && p.peek(1) == "(":
			p.at++
			def.Comment = cmp.Or(optionValue(p.options(), "description"), def.Comment)
		case p.takeAny("default", "generated"):
			if filled = true; p.is("array") {
				p.expr()
			}
		case isCommonType(p.peek(0)) && p.isName(-1) && p.ahead(-1).role&(clause|special) == 0 &&
			!isAny(p.peek(-1), "references", "constraint", "type", "compress", "encode", "to"):
			p.at-- // going on would lose a column, and shift those after it
			p.fail(`","`)
		default:
			p.skip()
		}
	}
	def.Required = def.Required && !filled && !p.dialect.NamedExpressions
	return def
}

// fillsItself reports whether a column of a type gets a value unasked, in some engine.
func fillsItself(dataType string) bool {
	return isAny(strings.ToLower(strings.Trim(dataType, "[]")), "serial", "bigserial", "smallserial", "serial4", "serial8", "rowversion", "timestamp")
}
