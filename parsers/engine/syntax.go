package engine

// Syntax states how an engine's text differs. One grammar reads them all, so only what would be ambiguous is here.
type Syntax struct {
	DoubleQuotedStrings bool // "x" is a string and not a name
	BackslashEscapes    bool
	HashComments        bool // # starts a comment anywhere, and not only a line
	NestedComments      bool
	VersionedComments   bool // /*!50001 ... */ holds SQL
	DollarQuotes        bool // $tag$ ... $tag$
	Brackets            bool // [x] is a name, #x a table, GO ends a batch, and ; is optional
	RegexColumns        bool
	DottedQuotes        bool // `db.t` is two names
	TypedStrings        bool // any type name before a string makes a constant
	RoutineBodies       bool // the statements inside procedures are read
}
