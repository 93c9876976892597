# Building needs Go and Node. Tests and benchmarks also need Java and Maven, for Neo4j; they fetch the rest themselves.

VERSION   ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64

TAGS     := -tags nomsgpack
BUILD    := $(TAGS) -ldflags '-s -w -X main.release=$(VERSION)'
PACKAGES := ./backend/... ./cmd/... ./graph/... ./internal/... ./parsers/... ./scripts/... ./web
MODULES  := node_modules/.package-lock.json
PAGE     := web/static/page/index.html

# The linter, the tests and the build get the same flags, so that they share what they compile.
export CGO_ENABLED := 0
export GOFLAGS     := -trimpath $(shell go env GOFLAGS)

.PHONY: build run install test test-go test-web test-chromium test-firefox test-duckdb test-dbt test-openlineage test-spark test-airflow test-oldest-neo4j lint bench dist clean

build: $(PAGE)
	go build $(BUILD) -o bin/riverhead ./cmd/riverhead

# Serves the example warehouse from a store of its own. ARGS adds flags: make run ARGS='--listen 127.0.0.1:9000'
run: build
	bin/riverhead serve --store bin/example.db --moved $(ARGS) examples/warehouse

install: $(PAGE)
	go install $(BUILD) ./cmd/riverhead

test: lint test-go test-web

test-go: $(PAGE)
	scripts/neo4j.sh run go test -timeout 30m $(TAGS) $(PACKAGES)

test-web: build
	npm run test:unit
	npm run api:check
	scripts/with-browser.sh chromium scripts/with-browser.sh firefox $(MAKE) -j2 test-chromium test-firefox

# Each spends much of its time waiting for its page, so test-web runs them side by side.
test-chromium:
	npm run test:browser

test-firefox:
	scripts/neo4j.sh run npm run test:firefox-neo4j

# Runs DuckDB's column cases on DuckDB itself.
test-duckdb:
	python3 -m venv bin/duckdb && bin/duckdb/bin/pip install --quiet duckdb==2.0.1
	bin/duckdb/bin/python scripts/duckdb/check.py parsers/resolve/testdata/duckdb.txt

# Sends events with OpenLineage's own client. It needs Python 3.11.
test-openlineage: build
	python3 -m venv bin/openlineage
	bin/openlineage/bin/pip install --quiet -r scripts/openlineage/requirements.txt
	bin/openlineage/bin/python scripts/openlineage/check.py bin/riverhead

# Holds the example dbt project against real dbt's manifests, and the cases of Jinja against real Jinja.
test-dbt:
	python3 -m venv bin/dbt && bin/dbt/bin/pip install --quiet 'dbt-core~=1.11.0' dbt-duckdb
	RIVERHEAD_TEST_DBT=$(CURDIR)/bin/dbt go test -count 1 $(TAGS) ./scripts/dbt

# Compares the DataFrame rules with PySpark's analysed plans. It needs Python 3.11 and Java 17.
test-spark: build
	python3 -m venv bin/spark && bin/spark/bin/pip install --quiet pyspark==4.2.1
	bin/spark/bin/python scripts/spark/check.py bin/riverhead parsers/jobs/code/testdata/frames.txtar

# Compares DAGs with Airflow's own parse, and times both. It needs Python 3.11.
test-airflow: build
	python3 -m venv bin/airflow && bin/airflow/bin/pip install --quiet -r scripts/airflow/requirements.txt
	bin/airflow/bin/python scripts/airflow/check.py bin/riverhead parsers/jobs/code/testdata/airflow.txtar

test-oldest-neo4j:
	NEO4J_VERSION=4.4.44 scripts/neo4j.sh run go test $(TAGS) ./graph/store/neo4j

lint: $(MODULES)
	scripts/golangci-lint.sh run $(PACKAGES)
	npm run lint
	npm run typecheck

# BENCH adds flags: make bench BENCH='-sizes 1000,10000 -stores sqlite'
bench: build
	go run $(TAGS) ./scripts/bench -binary bin/riverhead $(BENCH)

dist: $(PAGE)
	rm -rf dist
	set -e; for platform in $(PLATFORMS); do \
		export GOOS=$${platform%/*} GOARCH=$${platform#*/}; \
		go build $(BUILD) -o dist/riverhead-$$GOOS-$$GOARCH$$(go env GOEXE) ./cmd/riverhead; \
	done
	cd dist && if command -v sha256sum >/dev/null; then sha256sum riverhead-*; else shasum -a 256 riverhead-*; fi >SHA256SUMS

clean:
	rm -rf bin dist web/static/page

$(MODULES): package.json package-lock.json
	npm ci --no-audit --no-fund

$(PAGE): $(MODULES) $(shell find web -name static -prune -o -name tests -prune -o -name node_modules -prune -o -type f -print)
	npm run build
