version: "2"

run:
  build-tags: [nomsgpack]
  allow-parallel-runners: true

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/riverhead-lineage/riverhead]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - gocheckcompilerdirectives
    - gocritic
    - intrange
    - makezero
    - misspell
    - nilerr
    - nolintlint
    - reassign
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      rules:
        graph:
          files: ["${base-path}/graph/**", "!$test"]
          deny:
            - pkg: github.com/riverhead-lineage/riverhead/parsers
              desc: imports run cmd -> backend -> parsers -> graph
            - pkg: github.com/riverhead-lineage/riverhead/backend
              desc: imports run cmd -> backend -> parsers -> graph
        parsers:
          files: ["${base-path}/parsers/**"]
          deny:
            - pkg: github.com/riverhead-lineage/riverhead/backend
              desc: imports run cmd -> backend -> parsers -> graph
            - pkg: github.com/riverhead-lineage/riverhead/graph/store
              desc: parsers know no store; ask through resolve.Stored
            - pkg: github.com/riverhead-lineage/riverhead/graph/query
              desc: parsers know no store; ask through resolve.Stored
            - pkg: net/http
              desc: parsers know no HTTP; put the handler in backend/server
            - pkg: os/exec
              desc: nothing that is read is ever run
            - pkg: mvdan.cc/sh/v3/interp
              desc: nothing that is read is ever run; evaluate with parsers/lang/shell
        vitess:
          files: ["$all", "!${base-path}/parsers/sql/mysql/**"]
          deny:
            - pkg: vitess.io/vitess
              desc: use parsers/sql/mysql, which lowers its tree to ours
        drivers:
          files: ["${base-path}/backend/**", "${base-path}/cmd/**", "${base-path}/parsers/**", "!$test"]
          deny:
            - pkg: github.com/neo4j/neo4j-go-driver
              desc: use store.Store
            - pkg: modernc.org/sqlite
              desc: use store.Store
        internal:
          files: ["${base-path}/internal/**", "!$test"]
          deny:
            - pkg: github.com/riverhead-lineage/riverhead/graph
              desc: internal holds what is not about lineage
            - pkg: github.com/riverhead-lineage/riverhead/parsers
              desc: internal holds what is not about lineage
            - pkg: github.com/riverhead-lineage/riverhead/backend
              desc: internal holds what is not about lineage
        model:
          files: ["${base-path}/graph/*.go", "!$test"]
          deny:
            - pkg: github.com/riverhead-lineage/riverhead/graph/
              desc: the model stands alone
        store:
          files: ["${base-path}/graph/store/**", "!${base-path}/graph/store/storetest/**", "!$test"]
          deny:
            - pkg: github.com/riverhead-lineage/riverhead/graph/query
              desc: questions are asked of a store, not by it
        engine:
          files: ["${base-path}/parsers/engine/**", "${base-path}/parsers/eval/**", "!$test"]
          deny:
            - pkg: github.com/riverhead-lineage/riverhead/parsers/sql
              desc: &order within parsers, imports run repo and records -> jobs and lang -> resolve -> sql -> engine and eval
            - pkg: github.com/riverhead-lineage/riverhead/parsers/resolve
              desc: *order
            - pkg: github.com/riverhead-lineage/riverhead/parsers/lang
              desc: *order
            - pkg: github.com/riverhead-lineage/riverhead/parsers/jobs
              desc: *order
            - pkg: github.com/riverhead-lineage/riverhead/parsers/records
              desc: *order
            - pkg: github.com/riverhead-lineage/riverhead/parsers/repo
              desc: *order
        sql:
          files: ["${base-path}/parsers/sql/**", "!$test"]
          deny:
            - pkg: github.com/riverhead-lineage/riverhead/parsers/resolve
              desc: *order
            - pkg: github.com/riverhead-lineage/riverhead/parsers/lang
              desc: *order
            - pkg: github.com/riverhead-lineage/riverhead/parsers/jobs
              desc: *order
            - pkg: github.com/riverhead-lineage/riverhead/parsers/records
              desc: *order
            - pkg: github.com/riverhead-lineage/riverhead/parsers/repo
              desc: *order
        resolve:
          files: ["${base-path}/parsers/resolve/**", "!$test"]
          deny:
            - pkg: github.com/riverhead-lineage/riverhead/parsers/lang
              desc: *order
            - pkg: github.com/riverhead-lineage/riverhead/parsers/jobs
              desc: *order
            - pkg: github.com/riverhead-lineage/riverhead/parsers/records
              desc: *order
            - pkg: github.com/riverhead-lineage/riverhead/parsers/repo
              desc: *order
        readers:
          files: ["${base-path}/parsers/jobs/**", "${base-path}/parsers/lang/**", "!$test"]
          deny:
            - pkg: github.com/riverhead-lineage/riverhead/parsers/repo
              desc: *order
