package secret

import "strings"

// A client says which one-letter flags of a program take a password.
type client struct {
	flags    string // -p x or -px
	attached bool   // only -px: a word after a blank is something else
	logins   string // -u user:x
}

// clientNamed also knows the common programs whose -p is no password.
func clientNamed(name string) (client, bool) {
	switch strings.TrimSuffix(name, ".exe") {
	case "mysql", "mysqldump", "mysqlimport", "mysqladmin", "mysqlsh", "mariadb", "obclient":
		return client{flags: "p", attached: true}, true
	case "beeline", "sshpass", "odpscmd", "mongo", "mongosh", "mongoexport", "mongoimport", "mongodump", "cqlsh", "sqlline":
		return client{flags: "p"}, true
	case "sqlcmd", "bcp", "isql", "osql", "tsql":
		return client{flags: "P"}, true
	case "redis-cli":
		return client{flags: "a"}, true
	case "vsql":
		return client{flags: "w"}, true
	case "gsql":
		return client{flags: "W"}, true
	case "curl", "lftp":
		return client{logins: "uU"}, true
	case "mkdir", "cp", "scp", "ssh", "find", "psql", "pg_dump", "docker", "datax.py", "read", "tar", "hadoop", "hdfs":
		return client{}, true
	}
	return client{}, false
}

// shortFlags masks the x of mysql -px and its like.
func (m *masker) shortFlags() {
	text := m.text
	var command commandTracker
	for from := 0; ; {
		found := strings.IndexByte(text[from:], '-')
		if found < 0 {
			return
		}
		flag := from + found
		for from = flag + 1; byteAt(text, from) == '-'; {
			from++
		}
		if !isIn(byteAt(text, flag-1), " \t\n'\"\x80\xa0") {
			continue
		}
		if strings.HasPrefix(text[flag:], "--user ") && command.at(text, flag).logins != "" {
			from = m.userAndPassword(flag + len("--user"))
		} else if from == flag+1 && isIn(byteAt(text, from), "pPawWuU") {
			from = max(from, m.shortFlag(flag, command.at(text, flag)))
		}
	}
}

func (m *masker) shortFlag(flag int, c client) int {
	text, letter := m.text, m.text[flag+1]
	if isIn(letter, c.logins) {
		return m.userAndPassword(flag + 2)
	}
	value := skipBlanks(text, flag+2)
	rest := text[value+len(quoteAt(text, value)):]
	if !isIn(letter, c.flags) || c.attached && value > flag+2 || strings.HasPrefix(rest, "-D") || value > flag+2 && byteAt(text, value) == '-' {
		return flag
	}
	return m.word(value)
}

func (m *masker) userAndPassword(i int) int {
	text := m.text
	i = skipBlanks(text, i)
	stops := " \t\r\n"
	if isQuote(byteAt(text, i)) {
		stops = text[i:i+1] + "\n"
		i++
	}
	end := until(text, i, stops)
	if mark := strings.IndexAny(text[i:end], ":,"); mark >= 0 {
		m.hide(i+mark+1, end)
	}
	return end
}

// A commandTracker follows, in one forward pass, which program the flags at an offset belong to.
type commandTracker struct {
	read    int
	client  client
	known   bool // the program is on this line
	hasUser bool // this line has -u, -h or -n, so an unknown program is taken for a database client
}

func (t *commandTracker) at(text string, offset int) client {
	for t.read < offset {
		start := t.read
		t.read = max(nameEnd(text, start), start+1)
		word := text[start:t.read]
		switch c, ok := clientNamed(word); {
		case ok && !isIn(byteAt(text, t.read), ":/") && (c != client{} || !t.known || !isFlagValue(text, start)):
			t.client, t.known = c, true
		case word == `\`:
			t.read = max(t.read, skipBlanks(text, start))
		case word == "\n":
			t.known, t.hasUser = false, false
		case len(word) >= 2 && word[0] == '-' && isIn(word[1], "uhn") && !isOneOf(word, "-user", "-username", "-name", "-hiveconf"):
			t.hasUser = true
		}
	}
	switch previous, _ := tokenBefore(text, offset); {
	case t.known:
		return t.client
	case t.hasUser, strings.Contains(strings.ToLower(previous), "mysql"), startsLine(text, offset) && t.client != client{}:
		return client{flags: "p"}
	case previous == `"`: // after SQL of several lines
		return t.client
	}
	return client{}
}

// isFlagValue tells the user in beeline -n hadoop from the program.
func isFlagValue(text string, i int) bool {
	previous, _ := tokenBefore(text, i)
	return strings.HasPrefix(previous, "-")
}
