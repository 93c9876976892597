package mysql

import (
	"strings"

	"vitess.io/vitess/go/vt/sqlparser"

	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

func (l *lowering) query(tree sqlparser.TableStatement) *sql.Query {
	q := &sql.Query{}
	switch s := tree.(type) {
	case *sqlparser.Select:
		require(s.Into == nil)
		q.With, q.Recursive = l.with(s.With)
		q.Select = l.selectBlock(s)
		q.OrderBy, q.Limit = l.orderBy(s.OrderBy), l.limit(s.Limit)
	case *sqlparser.Union:
		require(s.Into == nil)
		q.With, q.Recursive = l.with(s.With)
		q.Branches = l.branches(s)
		q.OrderBy, q.Limit = l.orderBy(s.OrderBy), l.limit(s.Limit)
	default:
		panic(declined{})
	}
	return q
}

// limit lowers a LIMIT of numbers, as MySQL demands outside of procedures.
func (l *lowering) limit(limit *sqlparser.Limit) (counts []*sql.Expr) {
	if limit == nil {
		return nil
	}
	l.seek("limit")
	for more := true; more; more = l.take(",", "offset") {
		number := l.word(l.at)
		require(number != "" && strings.Trim(number, "0123456789") == "")
		counts = append(counts, &sql.Expr{Kind: sql.Integer, Text: number, Span: l.span(l.at, l.at+1)})
		l.at++
	}
	return counts
}

// branches flattens a chain of unions, which vitess nests to the left.
func (l *lowering) branches(u *sqlparser.Union) (branches []sql.Branch) {
	if left, ok := u.Left.(*sqlparser.Union); ok && left.With == nil && left.OrderBy == nil && left.Limit == nil {
		branches = l.branches(left)
	} else {
		branches = []sql.Branch{{Query: l.query(u.Left)}}
	}
	l.seek("union")
	return append(branches, sql.Branch{All: !u.Distinct, Query: l.query(u.Right)})
}

func (l *lowering) with(with *sqlparser.With) (ctes []sql.CTE, recursive bool) {
	if with == nil {
		return nil, false
	}
	l.seek("with")
	for _, cte := range with.CTEs {
		l.seek("as")
		q, _ := l.enclosedQuery(cte.Subquery)
		ctes = append(ctes, sql.CTE{Name: strings.ToLower(cte.ID.String()), Columns: names(cte.Columns), Query: q})
	}
	return ctes, with.Recursive
}

// enclosedQuery lowers the next query in parentheses, and moves past it.
func (l *lowering) enclosedQuery(tree sqlparser.TableStatement) (*sql.Query, sql.Span) {
	first := l.at
	for !l.opensQuery(first) || l.tokens[first].claimed {
		if l.tokens[first].claimed {
			first = max(first, l.tokens[first].partner)
		}
		first++
		require(first < l.end())
	}
	for first > l.at && l.word(first-1) == "(" && l.continuesQuery(l.tokens[first].partner+1) {
		first--
	}
	l.at, l.tokens[first].claimed = first+1, true
	q, end := l.query(tree), l.tokens[first].partner+1
	require(l.at < end)
	l.at = end
	return q, l.span(first, end)
}

func (l *lowering) continuesQuery(i int) bool {
	return l.word(i) == "union" || l.word(i) == "order" || l.word(i) == "limit"
}

func (l *lowering) selectBlock(s *sqlparser.Select) *sql.Select {
	l.selects++
	l.seek("select")
	for l.take("all", "distinct", "distinctrow", "high_priority", "straight_join", "sql_small_result", "sql_big_result",
		"sql_buffer_result", "sql_cache", "sql_no_cache", "sql_calc_found_rows") {
		continue
	}
	block := &sql.Select{Distinct: s.Distinct, Items: make([]sql.Item, len(s.SelectExprs.Exprs))}
	for i, item := range s.SelectExprs.Exprs {
		require(i == 0 || l.take(","))
		block.Items[i] = l.item(item)
	}
	if l.take("from") { // without one, vitess makes up FROM dual
		block.From = l.from(s.From)
	}
	block.Where = l.condition("where", s.Where)
	if s.GroupBy != nil && len(s.GroupBy.Exprs) > 0 {
		l.seek("group")
		block.GroupBy = l.keys(s.GroupBy.Exprs)
	}
	if s.Having != nil {
		block.Filters = []*sql.Expr{l.condition("having", s.Having)}
	}
	for _, clause := range s.Windows {
		for _, definition := range clause.Windows {
			l.seek("as")
			first := l.at
			require(l.word(first) == "(")
			w := l.window(definition.WindowSpec, extent{first, l.tokens[first].partner})
			w.Name, l.at = definition.Name.Lowered(), l.tokens[first].partner+1
			block.Windows = append(block.Windows, w)
		}
	}
	return block
}

func (l *lowering) item(item sqlparser.SelectExpr) sql.Item {
	switch e := item.(type) {
	case *sqlparser.StarExpr:
		first := l.at
		l.seek("*")
		return sql.Item{Expr: &sql.Expr{Kind: sql.Star, Span: l.span(first, l.at), Name: tableName(e.TableName)}}
	case *sqlparser.AliasedExpr:
		aliased := !e.As.IsEmpty()
		value := l.value(e.Expr, aliased)
		if aliased {
			l.take("as")
			l.at++
		}
		return sql.Item{Expr: value, Alias: e.As.Lowered()}
	}
	panic(declined{})
}

func (l *lowering) condition(keyword string, clause *sqlparser.Where) *sql.Expr {
	if clause == nil {
		return nil
	}
	l.seek(keyword)
	return l.value(clause.Expr, false)
}

func (l *lowering) orderBy(order sqlparser.OrderBy) []*sql.Expr {
	if len(order) == 0 {
		return nil
	}
	l.seek("order")
	return l.keys(sortKeys(order))
}

func sortKeys(order sqlparser.OrderBy) (keys []sqlparser.Expr) {
	for _, key := range order {
		keys = append(keys, key.Expr)
	}
	return keys
}

// keys lowers the list after GROUP or ORDER.
func (l *lowering) keys(list []sqlparser.Expr) (keys []*sql.Expr) {
	for _, key := range list {
		require(l.take("by", ","))
		keys = append(keys, l.value(key, false))
		l.take("asc", "desc")
	}
	return keys
}

func (l *lowering) from(tables []sqlparser.TableExpr) (sources []*sql.Source) {
	for _, table := range tables {
		sources = l.join(sources, table)
	}
	return sources
}

var joinKinds = [...]sql.JoinKind{
	sqlparser.NormalJoinType: sql.Inner, sqlparser.StraightJoinType: sql.Inner, sqlparser.NaturalJoinType: sql.Inner,
	sqlparser.LeftJoinType: sql.Left, sqlparser.NaturalLeftJoinType: sql.Left,
	sqlparser.RightJoinType: sql.Right, sqlparser.NaturalRightJoinType: sql.Right,
}

// join appends the sources of a tree of joins, left to right.
func (l *lowering) join(sources []*sql.Source, table sqlparser.TableExpr) []*sql.Source {
	join, ok := table.(*sqlparser.JoinTableExpr)
	if !ok {
		return append(sources, l.source(table))
	}
	sources = l.join(sources, join.LeftExpr)
	l.seek("join", "straight_join")
	right := l.source(join.RightExpr)
	right.Join = joinKinds[join.Join]
	right.Natural = join.Join == sqlparser.NaturalJoinType || join.Join == sqlparser.NaturalLeftJoinType ||
		join.Join == sqlparser.NaturalRightJoinType
	if c := join.Condition; c != nil && c.On != nil {
		l.seek("on")
		right.On = l.value(c.On, false)
	} else if c != nil && len(c.Using) > 0 {
		l.seek("using")
		l.seek(")")
		right.Using = names(c.Using)
	}
	return append(sources, right)
}

func (l *lowering) source(table sqlparser.TableExpr) *sql.Source {
	switch t := table.(type) {
	case *sqlparser.ParenTableExpr:
		l.seek("(")
		first := l.at - 1
		s := &sql.Source{Group: l.from(t.Exprs)}
		l.at = l.tokens[first].partner + 1
		s.Span = l.span(first, l.at)
		return s
	case *sqlparser.AliasedTableExpr:
		return l.aliasedSource(t)
	}
	panic(declined{})
}

func (l *lowering) aliasedSource(t *sqlparser.AliasedTableExpr) *sql.Source {
	s := &sql.Source{Alias: strings.ToLower(t.As.String()), Columns: names(t.Columns)}
	switch from := t.Expr.(type) {
	case sqlparser.TableName:
		s.Table = tableName(from)
		s.Span = l.seekName(s.Table)
	case *sqlparser.DerivedTable:
		s.Lateral = from.Lateral
		s.Query, s.Span = l.enclosedQuery(from.Select)
	default:
		panic(declined{})
	}
	if s.Alias != "" {
		l.seekName(sql.Name{s.Alias})
	}
	if s.Columns != nil {
		l.seek(")")
	}
	return s
}
