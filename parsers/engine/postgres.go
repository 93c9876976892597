package engine

import (
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/engine/builtin"
)

// Postgres is the record of PostgreSQL and Greenplum.
var Postgres = &Engine{
	Name:     "postgres",
	Aliases:  []string{"postgresql", "greenplum"},
	Access:   Access{SettableEscapes: true, OpenInformationSchema: true},
	Spelling: Spelling{EscapeStrings: true, DollarQuotes: true, NestedComments: true, SymbolOperators: true},
	Syntax: Syntax{
		Inheritance: true, EmptySelects: true, Arrow: ArrowReadsJSON, ValueWords: []string{"user"}, TypedStrings: true,
		PostfixIsNull: true, FieldTargets: true, SearchPath: true,
	},
	Meaning: Meaning{
		System: "postgres", ValuesPrefix: "column", ValuesFirst: 1, CastKeepsName: true, CallKeepsName: true,
		ShortInserts: true, RowValues: true, ExchangeSwaps: true,
		PseudoColumns: []string{"ctid", "xmin", "xmax", "cmin", "cmax", "tableoid", "sysdate"},
	},
	Naming:     Naming{Schemas: true, DefaultSchema: "public", QuotedCase: CaseKept},
	Procedural: PLpgSQL,
	Signs: Signs{
		Sure: quotedNameSigns + castSigns + plpgsqlSigns + ownerSigns +
			`on conflict (|do|on; DDL NAME serial|bigserial|jsonb|bytea; :: regclass|jsonb;
			^ set client_encoding|client_min_messages; ^ create extension; ^ do $$|$do$; returns setof|trigger|void;
			^ perform NAME; execute procedure|function NAME; distributed by (; distributed randomly;
			using btree|gist|gin; create unlogged; ) inherits (; distinct on (; from stdin; ^ return query`,
		Headers:    []string{"-- PostgreSQL database dump"},
		Extensions: strings.Fields(".pgsql .psql"),
	},
	Functions: builtin.Of("postgres"),
}
