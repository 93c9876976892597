package ingest

import (
	"path"
	"regexp"
	"sync"

	"github.com/riverhead-lineage/riverhead/parsers/repo"
)

// backupEnding is what follows a name that can only be a copy's: a.sql~, a.sh.bak, a.sql_bk20200101, a.sql20200101, a.kjb-.
var backupEnding = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(~|\.(bak|bk|backup|old|orig|rej|save|sw[op])[-_.\d]*|` +
		`\.(sql|hql|ddl|sh|ktr|kjb|json|conf|job|flow)([-_]+|[-_.]?(bak|bk|backup|old|copy|备份|\d)[-_.\w]*))$`)
})

// isBackup reports whether a file is an old copy, whose edges would be stale. One with a job's own extension is a
// job, whatever its name or folder.
func isBackup(name string) bool {
	return !repo.HasJobExtension(name) && backupEnding().MatchString(path.Base(name))
}
