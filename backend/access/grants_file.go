package access

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/riverhead-lineage/riverhead/internal/sheet"
)

var grantColumns = []string{"user|role", "right|privilege|action", "table|object"}

// ReadGrants reads grants from YAML, JSON or a sheet, or Trino's rules.json. Any fault refuses the whole file. The name is for messages.
func ReadGrants(name string, r io.Reader) (*Grants, error) {
	grants, err := readGrants(r)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", strings.TrimSpace("grants "+name), err)
	}
	return grants, nil
}

func readGrants(r io.Reader) (*Grants, error) {
	data, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	if isRules(data) {
		return readRules(data)
	}
	var p policy
	if sheet.IsWorkbook(data) || sheet.HasHeader(data, grantColumns...) {
		err = p.readSheet(data)
	} else {
		err = p.readYAML(data)
	}
	if err != nil {
		return nil, err
	}
	return p.compile()
}

func (p *policy) readYAML(data []byte) error {
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	err := decoder.Decode(p)
	if mismatch, ok := errors.AsType[*yaml.TypeError](err); ok {
		line, _, _ := strings.Cut(mismatch.Errors[0], " in type")
		line, _, _ = strings.Cut(line, " cannot unmarshal")
		line = strings.TrimSuffix(line, ":")
		return fmt.Errorf("%s; expected `users` and `roles`, each with read, write, own, execute and roles, or a sheet with the columns user, role, right and table", line)
	}
	if errors.Is(err, io.EOF) || err == nil && len(p.Users) == 0 {
		return errors.New("no user is named")
	}
	return err
}

// A list may be written as its only item.
type list []string

func (l *list) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*l = list{node.Value}
		return nil
	}
	return node.Decode((*[]string)(l))
}

// readSheet reads rows that give a right to a user or to a role, or a role to a user.
func (p *policy) readSheet(data []byte) error {
	rows, err := sheet.Open(bytes.NewReader(data), grantColumns...)
	if err != nil {
		return err
	}
	p.Users, p.Roles = map[string]*holder{}, map[string]*holder{}
	userColumn, roleColumn, rightColumn, tableColumn := rows.Column("user"), rows.Column("role"), rows.Column(grantColumns[1]), rows.Column(grantColumns[2])
	return rows.Each(func(row sheet.Row) error {
		return p.addRow(row.Get(userColumn), row.Get(roleColumn), strings.ToLower(row.Get(rightColumn)), row.Get(tableColumn))
	})
}

func (p *policy) addRow(user, role, right, object string) error {
	of := func(holders map[string]*holder, name string) *holder {
		if holders[name] == nil {
			holders[name] = &holder{}
		}
		return holders[name]
	}
	var h *holder
	switch {
	case user != "" && role != "" && right == "" && object == "":
		h = of(p.Users, user)
		h.Roles = append(h.Roles, role)
		return nil
	case user != "" && role == "":
		h = of(p.Users, user)
	case user == "" && role != "":
		h = of(p.Roles, role)
	default:
		return errors.New("a row gives a right to a user, a right to a role, or a role to a user")
	}
	patterns := map[Action]*list{Read: &h.Read, Write: &h.Write, Own: &h.Own, Execute: &h.Execute}[Action(right)]
	if patterns == nil {
		return fmt.Errorf("the right %q is none of read, write, own and execute", right)
	}
	*patterns = append(*patterns, object)
	_, err := p.grantOf(Action(right), object)
	return err
}
