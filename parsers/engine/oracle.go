package engine

import (
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/engine/builtin"
)

// Oracle is the record of Oracle Database.
var Oracle = &Engine{
	Name:    "oracle",
	Aliases: []string{"plsql"},
	Spelling: Spelling{
		ChosenQuotes: true, HashInNames: true, SlashBatches: true,
		Commands:      strings.Fields("flashback audit noaudit associate disassociate administer"),
		VariableMarks: []string{"&"},
	},
	Syntax: Syntax{
		DatabaseLinks: true, IntoVariables: true, NamedPartitions: true, Sequences: true, BareTargetAlias: true,
		MiningFunctions: true,
		ValueWords:      []string{"sysdate", "systimestamp", "user", "uid", "rownum", "dbtimezone", "sessiontimezone"},
		Methods:         strings.Fields("extract existsnode getclobval getstringval getnumberval getblobval getrootelement"),
	},
	Meaning: Meaning{
		System: "oracle", SchemaIsLogin: true, LastingTemporaries: true, ExchangeSwaps: true, AlwaysRecursive: true,
		PseudoColumns: []string{"rowid", "level", "ora_rowscn", "connect_by_isleaf", "connect_by_iscycle"},
	},
	Naming:     Naming{Schemas: true, OwnSchema: OwnSchemaOnly, QuotedCase: MixedCaseKept},
	Procedural: PLSQL,
	Signs: Signs{
		Sure: quotedNameSigns + `NAME varchar2|nvarchar2|pls_integer|binary_integer; ( + ); % rowtype;
			package body; create or replace package|force|editionable;
			dbms_output|dbms_stats|dbms_lob|dbms_sql|dbms_mview|dbms_scheduler|utl_file .;
			raise_application_error|sys_context|sys_guid|sys_connect_by_path (; bulk collect; ^ pragma NAME;
			^ forall NAME in; DDL pctfree|initrans NUMBER; nologging;
			^ set serveroutput|define|feedback|verify|linesize|pagesize; ^ whenever sqlerror;
			alter session set current_schema|nls_date_format|container; public synonym; database link; : new|old .;
			procedure NAME is; procedure NAME () is; procedure NAME . NAME is; procedure NAME . NAME () is;
			^ cursor NAME is; ( NAME in number|date; NAME number :=; sql % rowcount; tablespace NAME|DOUBLE storage;
			keep ( dense_rank; ^ spool NAME; ^ prompt NAME; grant create session; default tablespace`,
		Usual: `, 'dd-mon; ` + `from dual; sysdate; systimestamp; rownum; connect by; NAME number (|,|); minus select;
			execute immediate; . nextval; when others then; insert all`,
		Extensions: strings.Fields(".pks .pkb .pck .prc .fnc .trg .pls .plb .plsql .spc .bdy .tps .tpb"),
	},
	Functions: builtin.Of("oracle"),
}
