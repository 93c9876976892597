#!/usr/bin/env bash
# A real, throwaway Neo4j for tests and benchmarks, without Docker. Needs Java 17 or later and Maven.
#
#   neo4j.sh run COMMAND...   run COMMAND beside an empty server, named by RIVERHEAD_TEST_NEO4J
#   neo4j.sh serve PORT       obey each "start" and "stop" on standard input, until that closes
#   neo4j.sh fetch            only download the jars
#
# The user is neo4j and the password riverhead-test. NEO4J_HEAP and NEO4J_PAGECACHE size the server,
# NEO4J_SETTINGS adds lines to its neo4j.conf, and NEO4J_VERSION names another release, from 4.4 on.
set -euo pipefail

version=${NEO4J_VERSION:-5.26.30}
password=riverhead-test
jars=${XDG_CACHE_HOME:-$HOME/.cache}/riverhead/neo4j-$version

fetch() {
	[ -d "$jars" ] && return
	echo "Fetching Neo4j $version into $jars" >&2
	mkdir -p "$(dirname "$jars")"
	local work
	work=$(mktemp -d "$jars.XXXXXX")
	cat >"$work/pom.xml" <<-POM
		<project>
		  <modelVersion>4.0.0</modelVersion>
		  <groupId>riverhead</groupId><artifactId>neo4j</artifactId><version>1</version>
		  <dependencies><dependency>
		    <groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>$version</version>
		  </dependency></dependencies>
		</project>
	POM
	mvn -B -q -f "$work/pom.xml" dependency:copy-dependencies -DoutputDirectory="$work/${jars##*/}" >&2
	# One rename, so that nobody sees half of the jars. It fails harmlessly if another fetch came first.
	mv "$work/${jars##*/}" "$(dirname "$jars")" 2>/dev/null || [ -d "$jars" ]
	rm -rf "$work"
}

# start DIR PORT leaves the server's process ID in $server.
start() {
	export NEO4J_HOME=$1 NEO4J_CONF=$1/conf
	mkdir -p "$NEO4J_CONF"
	local connector=server memory=server log=db.tx_log admin=dbms reports=dbms.usage_report.enabled=false
	case $version in
	4.*) connector=dbms.connector memory=dbms log=dbms.tx_log admin='' reports='' ;;
	5.?.* | 5.1[0-6].*) reports='' ;; # they send none
	esac
	local java=(java --add-opens=java.base/{java.nio,java.io,java.lang,sun.nio.ch}=ALL-UNNAMED -cp "$jars/*")
	cat >"$NEO4J_CONF/neo4j.conf" <<-CONF
		$connector.bolt.enabled=true
		$connector.bolt.listen_address=127.0.0.1:$2
		$connector.bolt.advertised_address=127.0.0.1:$2
		$connector.http.enabled=false
		$memory.memory.pagecache.size=${NEO4J_PAGECACHE:-128m}
		$log.preallocate=false
		$reports
		${NEO4J_SETTINGS:-}
	CONF
	if [ ! -d "$1/data" ]; then
		"${java[@]}" -XX:TieredStopAtLevel=1 org.neo4j.cli.AdminTool $admin set-initial-password "$password" >/dev/null
	fi
	# A server that is not sized serves a test, which ends before the optimising compiler has paid for itself.
	[ -n "${NEO4J_HEAP:-}" ] || java+=(-XX:TieredStopAtLevel=1)
	"${java[@]}" "-Xmx${NEO4J_HEAP:-768m}" -XX:+UseParallelGC -XX:+IgnoreUnrecognizedVMOptions -XX:+UseTransparentHugePages \
		org.neo4j.server.CommunityEntryPoint \
		--home-dir="$1" --config-dir="$NEO4J_CONF" >"$1/console.log" 2>&1 </dev/null &
	server=$!
	unset NEO4J_HOME NEO4J_CONF
	until listening "$2"; do
		if ! kill -0 "$server" 2>/dev/null; then
			echo "Neo4j did not start:" >&2
			tail -n 20 "$1/console.log" "$1/logs/neo4j.log" >&2
			exit 1
		fi
		sleep 0.2
	done
}

stop() {
	[ -n "${server:-}" ] || return 0
	kill "-$1" "$server" 2>/dev/null || true
	wait "$server" 2>/dev/null || true
	server=
}

listening() { (exec 3<>"/dev/tcp/127.0.0.1/$1") 2>/dev/null; }

prepare() {
	fetch
	home=$(mktemp -d)
	trap 'stop KILL; rm -rf "$home"' EXIT
	trap 'exit 1' INT TERM HUP PIPE
}

case ${1:-} in
fetch)
	fetch
	;;
serve)
	prepare
	while read -r command; do
		if [ "$command" = start ]; then start "$home" "$2"; else stop TERM; fi
		echo "$command done"
	done
	;;
run)
	prepare
	# Below the range that the kernel hands out, so the port stays free while the server starts.
	port=$((20000 + RANDOM % 10000))
	while listening "$port"; do port=$((port + 1)); done
	start "$home" "$port"
	RIVERHEAD_TEST_NEO4J=bolt://127.0.0.1:$port "${@:2}"
	;;
*)
	sed -n '2,9s/^# \{0,1\}//p' "$0" >&2
	exit 2
	;;
esac
