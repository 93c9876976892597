package access

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/riverhead-lineage/riverhead/graph"
)

// rules are those of Trino's file-based access control. In each list the first that matches decides, and none denies.
// A list that is left out allows everything, but for functions.
type rules struct {
	Catalogs, Tables, Functions, Queries []rule

	SystemProperties  []json.RawMessage `json:"system_session_properties"`
	CatalogProperties []json.RawMessage `json:"catalog_session_properties"`
	Properties        []json.RawMessage `json:"session_properties"`

	// These govern only what is always denied here, or who may log in.
	Schemas, Procedures, Impersonation, Principals, Authorization json.RawMessage
	SystemInformation                                             json.RawMessage `json:"system_information"`

	restricts map[string]bool // the columns that some rule denies
}

type rule struct {
	User, Role, Group, Catalog, Schema, Table, Function, QueryOwner *pattern

	Allow      allowance
	Privileges []string
	Columns    []struct {
		Name            string
		Allow           *bool
		Mask            json.RawMessage
		MaskEnvironment json.RawMessage `json:"mask_environment"`
	}
	Filter            json.RawMessage
	FilterEnvironment json.RawMessage `json:"filter_environment"`
}

// A pattern must match a whole name. One that is left out matches any.
type pattern struct{ expression *regexp.Regexp }

func (p *pattern) UnmarshalText(text []byte) (err error) {
	if _, err = regexp.Compile(string(text)); err == nil {
		p.expression, err = regexp.Compile(`\A(?:` + string(text) + `)\z`)
	}
	return err
}

func (p *pattern) matches(names ...string) bool {
	return p == nil || slices.ContainsFunc(names, p.expression.MatchString)
}

// An allowance is a catalog rule's word, or a query rule's list.
type allowance []string

func (a *allowance) UnmarshalJSON(text []byte) error {
	for _, value := range gjson.ParseBytes(text).Array() {
		*a = append(*a, strings.NewReplacer("true", "all", "_", "-").Replace(strings.ToLower(value.String())))
	}
	return nil
}

// isRules tells Trino's file from our own JSON, which has users.
func isRules(data []byte) bool {
	top := gjson.ParseBytes(data)
	return top.IsObject() && !top.Get("users").Exists() &&
		slices.ContainsFunc(gjson.GetManyBytes(data, "catalogs", "schemas", "tables", "functions", "queries"), gjson.Result.IsArray)
}

func readRules(data []byte) (*Grants, error) {
	r := &rules{restricts: map[string]bool{}}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(r); err != nil {
		return nil, fmt.Errorf("these are taken for Trino's rules, but: %w", err)
	}
	for i, table := range r.Tables {
		for _, privilege := range table.Privileges {
			if !slices.Contains([]Privilege{Select, Insert, Update, Delete, Ownership, grantSelect}, Privilege(strings.ToUpper(privilege))) {
				return nil, fmt.Errorf("table rule %d: %q is no privilege", i+1, privilege)
			}
		}
		for _, column := range table.Columns {
			if column.Name == "" {
				return nil, errors.New("a column rule needs a name")
			}
			r.restricts[strings.ToLower(column.Name)] = true
		}
	}
	return &Grants{rules: r}, nil
}

// decide asks the first rule that matches. Where the request does not say which groups or roles the user has, each
// earlier rule for one might be that rule, and must agree.
func decide(list []rule, who Request, object []string, allows func(*rule) bool) (allowed, unsure bool) {
	for i := range list {
		r := &list[i]
		if !r.User.matches(who.User) || !r.Catalog.matches(object[0]) || !r.Schema.matches(object[1]) ||
			!r.Table.matches(object[2]) || !r.Function.matches(object[2]) || r.QueryOwner != nil {
			continue
		}
		switch {
		case r.Group.matches(who.Groups...) && r.Role.matches(who.Roles...):
			return allows(r), unsure
		case (who.Groups == nil || r.Group.matches(who.Groups...)) && (who.Roles == nil || r.Role.matches(who.Roles...)):
			if unsure = true; !allows(r) {
				return false, true
			}
		}
	}
	return false, unsure
}

func (r *rules) mayQuery(who Request) bool {
	allowed, _ := decide(r.Queries, who, make([]string, 3), func(rule *rule) bool { return slices.Contains(rule.Allow, "execute") })
	return allowed || r.Queries == nil
}

func (r *rules) governsProperties() bool {
	return r.SystemProperties != nil || r.CatalogProperties != nil || r.Properties != nil
}

// allow gives the right the columns that stand in its way, if any do. Unsure says that a group or role might help.
func (r *rules) allow(who Request, right *Right) (allowed, unsure bool) {
	object := right.parts
	if right.Action == Execute {
		if object = strings.Split(right.Object, "."); len(object) != 3 {
			return false, false // which function it means depends on the server's SQL path
		}
	}
	if allowed, unsure = r.allowCatalog(who, right, object); !allowed {
		return false, unsure
	}
	switch {
	case right.Action == Execute:
		allowed, unsure = decide(r.Functions, who, object, func(rule *rule) bool { return rule.grants("EXECUTE") || rule.grants("GRANT_EXECUTE") })
		return allowed || object[0] == "system" && object[1] == "builtin", unsure
	case r.Tables == nil || object[1] == informationSchema && right.Action == Read:
		return true, false
	}
	return decide(r.Tables, who, object, func(rule *rule) bool {
		lacks := func(p Privilege) bool { return !rule.grants(p) && (p != Select || !rule.grants(grantSelect)) }
		if len(rule.Privileges) == 0 || slices.ContainsFunc(right.Privileges, lacks) {
			return false
		}
		for _, column := range rule.Columns {
			if name := strings.ToLower(column.Name); column.Allow != nil && !*column.Allow && (right.columns[name] || right.columns[graph.AllColumns]) {
				right.Columns = append(right.Columns, name)
			}
		}
		return right.Columns == nil
	})
}

func (r *rules) allowCatalog(who Request, right *Right, object []string) (allowed, unsure bool) {
	if r.Catalogs == nil {
		return true, false
	}
	list := r.Catalogs
	if object[0] == "system" { // it is open unless a rule closes it
		list = append(slices.Clip(list), rule{Allow: allowance{"all"}})
	}
	onlyReads := right.Action == Execute || right.Action == Read && !slices.Contains(right.Privileges, Ownership)
	return decide(list, who, object, func(rule *rule) bool {
		return slices.Contains(rule.Allow, "all") || onlyReads && slices.Contains(rule.Allow, "read-only")
	})
}

func (r *rule) grants(privilege Privilege) bool {
	return slices.ContainsFunc(r.Privileges, func(held string) bool { return strings.EqualFold(held, string(privilege)) })
}
