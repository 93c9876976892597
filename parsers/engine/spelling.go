package engine

// Spelling states how an engine's text is cut into tokens and statements.
type Spelling struct {
	DoubleQuotedStrings bool // "x" is a string and not a name
	BackslashEscapes    bool
	DoubtfulEscapes     bool // but \' ends a string where no text seems to follow, as in 'C:\'
	EscapeStrings       bool // E'\n', where other strings have no escapes
	RawStrings          bool // r'\d'
	BracketedRawStrings bool // R"(...)"
	ChosenQuotes        bool // q'[...]'
	TripleQuotes        bool // '''...'''
	DollarQuotes        bool // $tag$ ... $tag$

	Brackets    bool // [x] is a name
	HashInNames bool // order#
	HashTables  bool // #t is a temporary table

	HashComments      bool // # starts a comment anywhere, and not only a line
	SlashComments     bool // //
	NestedComments    bool
	VersionedComments bool // /*!50001 ... */ holds SQL

	SymbolOperators bool // @, # and ? are operators, as is OPERATOR(x)
	WideMarks       bool // full-width commas, parentheses and semicolons count as plain ones

	VariableMarks []string          // that start a variable of its client's: &name, $(name) or <% name %>
	Commands      []string          // words that start a statement in this engine alone
	ClauseWords   []string          // words that start a clause in this engine alone, and so are no alias
	Synonyms      map[string]string // words that stand for a keyword or an operator

	GoBatches          bool // a line with GO ends a batch
	SlashBatches       bool // a line with / does
	OptionalSemicolons bool
}
