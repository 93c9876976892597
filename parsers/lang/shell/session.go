package shell

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/engine/connection"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/transfer"
	"github.com/riverhead-lineage/riverhead/parsers/lang/jinja"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// A session is what a client was started with.
type session struct {
	resolve.Connection
	client    *client // nil if it is not known
	dialect   string
	catalog   string
	vars      map[string]string
	continues bool
}

func (e *evaluator) runClient(c *client, args []value) {
	valued := strings.Join([]string{c.sql, c.file, c.init, c.database, c.catalog, c.schema, c.host, c.port, c.url, c.vars, c.output, c.others}, " ")
	o := parseOptions(args, valued, c.touching)
	s := e.connect(c, o)
	s.vars = e.clientVariables(c, args, o)
	if output := o.last(c.output).Text; output != "" && !isMessageFile(output) {
		e.target = output
	}
	var scripts []value
	for _, name := range o.all(c.init) {
		scripts = append(scripts, e.scriptFile(name.Text))
	}
	given := e.givenScripts(c, o)
	if len(given) == 0 && !e.restoreDump(s.Connection) {
		given = e.scriptOnInput()
	}
	e.send(s, append(scripts, given...)...)
}

func (e *evaluator) givenScripts(c *client, o options) (scripts []value) {
	for _, given := range o.given {
		switch {
		case listed(c.sql, given.name) && !isOption(given.Text):
			scripts = append(scripts, given.value)
		case !listed(c.file, given.name) || given.Text == "-" || given.Text == "/dev/stdin":
		case c.fileLists:
			for name := range strings.SplitSeq(given.Text, ",") {
				scripts = append(scripts, e.scriptFile(name))
			}
		default:
			scripts = append(scripts, e.scriptFile(given.Text))
		}
	}
	for i, operand := range o.operands {
		if name, ok := strings.CutPrefix(operand.Text, "@"); ok && c.atOperand {
			if !strings.Contains(name[strings.LastIndexByte(name, '/')+1:], ".") && operand.Known() {
				name += ".sql"
			}
			scripts = append(scripts, e.scriptFile(name))
		} else if c.sqlOperand && i > 0 || looksLikeSQL(operand.Text) { // or its -e is mistyped or out of place
			scripts = append(scripts, operand)
		}
	}
	return scripts
}

func (e *evaluator) scriptOnInput() []value {
	if name, ok := e.inputFile(); ok {
		return []value{e.scriptFile(name)}
	}
	if e.State.Get(stdin) != nil {
		return []value{e.readInput()}
	}
	return nil
}

// isOption tells --conf from SQL that starts with a comment.
func isOption(text string) bool {
	return strings.HasPrefix(text, "--") && !strings.ContainsAny(text, " \n")
}

func (e *evaluator) scriptFile(name string) value {
	if own, ok := e.stringAt(fileKey(name)); ok {
		return own
	}
	file, ok := e.open(e.oneOfFamily(e.filled(name)))
	if !ok {
		return value{}
	}
	variants, rendered := e.rendered[file.Path]
	if !rendered {
		if variants, rendered = jinja.RenderSQL(e.job, file, e.given); !rendered {
			return fileValue(file)
		}
		e.rendered[file.Path] = variants
	}
	for i, variant := range variants {
		if i == len(variants)-1 || e.Ask(file.Path, eval.Number(i)) {
			return variant
		}
	}
	return value{}
}

func (e *evaluator) connect(c *client, o options) session {
	info := connection.Product(c.product)
	info.Database, info.Schema, info.Host = o.last(c.database).Text, o.last(c.schema).Text, o.last(c.host).Text
	if info.Database == "" && c.databaseOperand && len(o.operands) > 0 {
		// An unknown operand may as well be a string of options.
		if last := o.operands[len(o.operands)-1]; !looksLikeSQL(last.Text) && last.Known() || info.Host != "" || strings.Contains(strings.ToLower(last.Text), "db") ||
			strings.Contains(last.Text, "://") {
			info.Database = last.Text
		}
	}
	if port := o.last(c.port).Text; port != "" && info.Host != "" {
		info.Host += ":" + port
	}
	if c.address != nil {
		info = c.address(e, info, o)
	}
	if url, ok := hiveAddress(strings.Trim(e.filled(o.last(c.url).Text), `'"`)); ok {
		url.Database = cmp.Or(info.Database, url.Database)
		info = url
	}
	info.Database, info.Schema, info.Host = e.filled(info.Database), e.filled(info.Schema), e.filled(info.Host)
	return session{Connection: transfer.Connection(info), client: c, dialect: info.Dialect, catalog: e.filled(o.last(c.catalog).Text)}
}

// clientVariables gives the environment, with what the command line sets.
func (e *evaluator) clientVariables(c *client, args []value, o options) map[string]string {
	settings := texts(o.all(c.vars))
	for _, arg := range texts(args) {
		if setting, ok := strings.CutPrefix(arg, c.varPrefix); ok && c.varPrefix != "" {
			settings = append(settings, setting)
		}
	}
	if c.varOperands {
		settings = append(settings, texts(o.operands)...)
	}
	if script := slices.IndexFunc(o.operands, func(v value) bool { return strings.HasPrefix(v.Text, "@") }); c.atOperand && script >= 0 {
		for i, arg := range texts(o.operands[script+1:]) {
			settings = append(settings, strconv.Itoa(i+1)+"="+arg)
		}
	}
	vars := maps.Clone(e.environment())
	for _, setting := range settings {
		if name, text, ok := strings.Cut(setting, "="); ok && text != "${"+name+"}" {
			if vars == nil {
				vars = map[string]string{}
			}
			name = strings.TrimSpace(name[strings.IndexByte(name, ':')+1:])
			vars[name] = concealed(name, text)
		}
	}
	return vars
}

// withOwnVariables writes the client's variables that have values as ${name}.
func (s session) withOwnVariables(sql string) string {
	if s.client == nil || s.client.variable == nil || len(s.vars) == 0 {
		return sql
	}
	variable := s.client.variable()
	return variable.ReplaceAllStringFunc(sql, func(written string) string {
		match := variable.FindStringSubmatch(written)
		name := cmp.Or(match[2:]...)
		if _, ok := s.vars[name]; ok {
			return match[1] + "${" + name + "}"
		}
		return written
	})
}

// filled puts in the variables that a scheduler or Kettle replaces before the shell sees them, even inside quotes.
func (e *evaluator) filled(text string) string { return eval.Fill(oneDate(text), e.given) }
