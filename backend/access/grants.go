package access

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

// everyone is the user whose rights all users have.
const everyone = "*"

// Grants say who may do what. They never change, so one value serves any number of checks at once.
type Grants struct {
	users map[string][]grant // with those of their roles
	rules *rules             // instead of users
}

type grant struct {
	action  Action
	pattern []string // a table's has three parts, a function's one
}

func (g *Grants) knows(user string) bool {
	_, named := g.users[user]
	_, open := g.users[everyone]
	return named || open || g.rules != nil
}

func (g *Grants) allow(user string, right *Right) bool {
	covers := func(held grant) bool {
		return (held.action == right.Action || held.action == Own && right.Action == Write) && slices.EqualFunc(held.pattern, right.parts, func(pattern, part string) bool {
			matches, _ := path.Match(pattern, part) // patterns are checked when they are read
			return matches
		})
	}
	return user != "" && (slices.ContainsFunc(g.users[user], covers) || slices.ContainsFunc(g.users[everyone], covers))
}

// A policy is a grants file as written.
type policy struct {
	Catalog string             `yaml:"catalog"` // of the patterns that name none
	Roles   map[string]*holder `yaml:"roles"`
	Users   map[string]*holder `yaml:"users"`
}

// A holder is a user or a role.
type holder struct {
	Roles   list `yaml:"roles"`
	Read    list `yaml:"read"`
	Write   list `yaml:"write"`
	Own     list `yaml:"own"`
	Execute list `yaml:"execute"`
}

func (p *policy) compile() (*Grants, error) {
	for _, name := range slices.Sorted(maps.Keys(p.Roles)) {
		if _, err := p.gather(p.Roles[name], map[string]bool{name: true}); err != nil {
			return nil, fmt.Errorf("role %s: %w", name, err)
		}
	}
	grants := &Grants{users: map[string][]grant{}}
	for _, name := range slices.Sorted(maps.Keys(p.Users)) {
		held, err := p.gather(p.Users[name], map[string]bool{})
		if err != nil {
			return nil, fmt.Errorf("user %s: %w", name, err)
		}
		grants.users[name] = held
	}
	return grants, nil
}

// gather gives a holder's own grants and those of its roles, to any depth.
func (p *policy) gather(h *holder, seen map[string]bool) (held []grant, err error) {
	if h == nil {
		return nil, nil
	}
	for i, patterns := range []list{h.Read, h.Write, h.Own, h.Execute} {
		for _, text := range patterns {
			g, err := p.grantOf([]Action{Read, Write, Own, Execute}[i], text)
			if err != nil {
				return nil, err
			}
			held = append(held, g)
		}
	}
	for _, name := range h.Roles {
		role, ok := p.Roles[name]
		if !ok {
			return nil, fmt.Errorf("the role %q is not defined", name)
		}
		if !seen[name] {
			seen[name] = true
			inherited, err := p.gather(role, seen)
			if err != nil {
				return nil, err
			}
			held = append(held, inherited...)
		}
	}
	return held, nil
}

func (p *policy) grantOf(action Action, text string) (grant, error) {
	pattern := strings.ToLower(strings.TrimSpace(text))
	parts := strings.Split(pattern, ".")
	switch {
	case strings.ContainsAny(pattern, "[]\\\"`") || slices.Contains(parts, ""):
	case action == Execute:
		return grant{action, []string{pattern}}, nil
	case pattern == "*":
		return grant{action, []string{"*", "*", "*"}}, nil
	case len(parts) == 2:
		return grant{action, []string{strings.ToLower(cmp.Or(p.Catalog, DefaultCatalog)), parts[0], parts[1]}}, nil
	case len(parts) == 3:
		return grant{action, parts}, nil
	}
	return grant{}, fmt.Errorf("%q is not a pattern such as dw.orders, dw.*, iceberg.*.* or *", text)
}
