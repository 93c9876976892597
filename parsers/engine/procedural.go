package engine

// Procedural states how a language of routines and scripts differs. One grammar reads them all.
type Procedural struct {
	// Syntax.
	Batches         bool // statements need no terminator, and a routine runs to the end of its batch
	OneStatementArm bool // IF and WHILE take one statement, and have no THEN or END
	BlocksInScripts bool // BEGIN, IF and loops may stand outside a routine
	DeclareSections bool // one DECLARE holds all that comes before BEGIN
	QuotedBodies    bool // a routine's body may be a string
	Packages        bool // routines nest in packages and in each other, are called by name alone, and index with ( )
	LineCommands    bool // the client's SET, SHOW and EXEC end with their line
	SetAssigns      bool // SET name = value assigns to a variable, even outside a block
	ExecuteCalls    bool // EXECUTE name calls a routine
	ExecuteIsText   bool // in a block, EXECUTE takes text with no IMMEDIATE
	DollarVariables bool // $name reads what SET gave it
	BindsByPosition bool // in dynamic SQL, each :name takes the next value of USING, whatever it is called
	LoopsAssign     bool // a FOR over a query fills variables that are already declared
	NestedCreates   bool // a routine may create another
	PlusJoinsText   bool
	NoRoutines      bool // it has only scripts

	// Meaning.
	VariablesFirst   bool     // a variable hides a column of its name
	SessionVariables bool     // @name lasts as long as the connection, and routines share it
	LocalTemporaries bool     // a routine's #tables end with it
	BareLoopColumns  bool     // the columns of a FOR loop's row may be named without the row
	HandlersContinue bool     // the statements after an error may still run
	Overloads        bool     // routines of one name differ by their parameters
	Synonyms         bool     // a name may stand for another, or for one on a linked server
	NullIsEmpty      bool     // NULL joins text as '' does
	Values           []string // the names that a program has without declaring them
	// Harmless lists the engine's own routines that move no data. One that ends in . or _ stands for all that start so.
	Harmless []string
}

// The procedural languages.
var (
	TransactSQL = &Procedural{
		Batches: true, OneStatementArm: true, BlocksInScripts: true, ExecuteCalls: true, PlusJoinsText: true, LocalTemporaries: true,
		Synonyms: true,
		Harmless: []string{
			"sp_addextendedproperty", "sp_updateextendedproperty", "sp_dropextendedproperty", "sp_addrole", "sp_addrolemember",
			"sp_droprolemember", "sp_addsrvrolemember", "sp_adduser", "sp_addlogin", "sp_addlinkedsrvlogin", "sp_addmessage", "sp_addtype",
			"sp_bindefault", "sp_bindrule", "sp_changedbowner", "sp_configure", "sp_columns", "sp_db_vardecimal_storage_format",
			"sp_dboption", "sp_depends", "sp_fulltext_", "sp_getapplock", "sp_releaseapplock", "sp_help", "sp_helpdb", "sp_helpindex",
			"sp_helptext", "sp_lock", "sp_recompile", "sp_refreshview", "sp_refreshsqlmodule", "sp_serveroption",
			"sp_set_session_context", "sp_settriggerorder", "sp_spaceused", "sp_tableoption", "sp_tables", "sp_updatestats", "sp_who",
			"sp_who2", "sp_xml_removedocument", "sp_query_store_", "xp_logevent", "xp_fileexist",
		},
	}
	PLSQL = &Procedural{
		BlocksInScripts: true, DeclareSections: true, Packages: true, LineCommands: true, ExecuteCalls: true, BindsByPosition: true,
		NullIsEmpty: true, Overloads: true, Synonyms: true, Values: []string{"sqlcode", "sqlerrm", "inserting", "updating", "deleting"},
		Harmless: []string{
			"raise_application_error", "dbms_output.", "dbms_stats.", "dbms_application_info.", "dbms_lock.", "dbms_session.",
			"dbms_mview.", "dbms_snapshot.", "dbms_refresh.", "dbms_utility.", "dbms_lob.", "dbms_random.", "dbms_sql.", "dbms_errlog.",
			"dbms_transaction.", "dbms_monitor.", "dbms_profiler.", "dbms_alert.", "dbms_xmlgen.", "dbms_xmldom.", "dbms_metadata.",
			"dbms_standard.", "htp.", "owa_util.", "utl_smtp.", "utl_mail.", "utl_tcp.",
		},
	}
	PLpgSQL = &Procedural{
		DeclareSections: true, QuotedBodies: true, ExecuteIsText: true, LoopsAssign: true, Overloads: true, NestedCreates: true,
		Values: []string{"sqlstate", "sqlerrm", "found"}, Harmless: []string{"pg_", "set_config", "dblink_connect", "dblink_disconnect"},
	}

	SnowflakeScripting = &Procedural{
		BlocksInScripts: true, DeclareSections: true, QuotedBodies: true, SetAssigns: true, DollarVariables: true, Overloads: true, NestedCreates: true,
		Harmless: []string{"system$wait", "system$log", "system$log_", "system$set_return_value", "system$send_email"},
	}
	BigQueryScripting = &Procedural{BlocksInScripts: true, SetAssigns: true, NestedCreates: true, Harmless: []string{"bq."}}
	SparkScripting    = &Procedural{BlocksInScripts: true, BareLoopColumns: true, HandlersContinue: true, NestedCreates: true}
	// StoredPrograms is MySQL's and MariaDB's.
	StoredPrograms = &Procedural{BlocksInScripts: true, VariablesFirst: true, SessionVariables: true, HandlersContinue: true}
	// PersistentModules is the standard's SQL/PSM, as Teradata has it.
	PersistentModules = &Procedural{BlocksInScripts: true, ExecuteCalls: true, HandlersContinue: true}
	// ViewAliases are all that ClickHouse has: a view that writes to a table is another name for it.
	ViewAliases = &Procedural{NoRoutines: true, Synonyms: true}
	// Macros are functions of one expression or query, as DuckDB has them.
	Macros           = &Procedural{}
	MaxComputeScript = &Procedural{OneStatementArm: true, BlocksInScripts: true, NoRoutines: true}
)
