package ingest

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/backend/ingest/settings"
	"github.com/riverhead-lineage/riverhead/internal/secret"
)

// A source keeps the flags that it was given, each for the path that it came with.

// keptAt gives the flags that hold at a path: those of the nearest folder first.
func (t *tree) keptAt(name string) settings.Values {
	return settings.Values(t.kept[name]).Over(t.keptAbove(name))
}

func (t *tree) keptAbove(name string) settings.Values {
	if name == "." {
		return nil
	}
	return t.keptAt(path.Dir(name))
}

// keep lays the run's flags over those that the source has kept, for the paths that it was given.
func (t *tree) keep() {
	given := t.opts.Settings
	if given == nil {
		return
	}
	flags, scope := withoutSecretFlags(given.Flags), setOf(t.scope...)
	if outer := flags.One(settings.FolderConfig); outer != "" && !t.isForeign(outer) {
		delete(flags, settings.FolderConfig)
	}
	if !t.lasts() || t.store == nil {
		t.kept["."] = flags
		return
	}
	for name, values := range t.kept {
		if scope.covers(name) {
			if t.kept[name] = settings.Values(values).Without(flags); given.Forget || len(t.kept[name]) == 0 {
				delete(t.kept, name)
			}
		}
	}
	for _, name := range t.scope {
		if now := t.keptAt(name); flags.Over(now).String() != now.String() {
			t.kept[name] = flags.Over(t.kept[name])
		}
	}
	if inherited := t.keptAt(t.scope[0]).Without(flags).Uncleared(nil); len(inherited) > 0 {
		t.summary.note("%s is read with %s, as before; --forget clears that", t.Name, inherited)
	}
}

// keptForLater gives the flags to store.
func (t *tree) keptForLater() (kept map[string]map[string][]string) {
	for name, values := range t.kept {
		if values := settings.Values(values).Uncleared(t.keptAbove(name)); len(values) > 0 && t.lasts() {
			if kept == nil {
				kept = map[string]map[string][]string{}
			}
			kept[name] = values
		}
	}
	return kept
}

func (t *tree) adviceOnKept(name string) string {
	if len(t.Options) == 0 || len(t.keptAt(name)) == 0 {
		return ""
	}
	return fmt.Sprintf("; %s is read with %s until --forget clears that", t.Name, t.keptAt(name))
}

func withoutSecretFlags(flags settings.Values) settings.Values {
	masked := flags.Over(nil)
	if vars := withoutSecrets(flags.Pairs(settings.Var)); len(vars) > 0 {
		cleared := slices.Contains(flags[settings.Var], "")
		if masked.SetPairs(settings.Var, vars); cleared {
			masked[settings.Var] = append(masked[settings.Var], "")
		}
	}
	for i, value := range masked[settings.System] {
		if strings.Contains(value, "://") {
			masked[settings.System][i] = secret.Mask(value)
		}
	}
	return masked
}
