package engine

// Access states what a check of rights must know of an engine. With none of it set, the check is at its strictest,
// but for the first two.
type Access struct {
	SettableEscapes bool // a setting decides whether \' ends a string
	SpacedComments  bool // -- starts a comment only before a blank

	CaselessNames         bool // neither letter case nor quotes tell two names apart
	MetadataTables        bool // "t$partitions" tells of t
	SessionProperties     bool // SET SESSION changes no right and no name
	OpenInformationSchema bool // everyone may read it, and sees what their rights let them
	OnlyLateralQueries    bool // there is no LATERAL VIEW, so a comma in FROM starts a table and LATERAL alone is a name
}
