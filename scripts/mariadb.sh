#!/usr/bin/env bash
# A real, throwaway MariaDB for tests, without Docker. It listens only on a socket in a private folder.
#
#   mariadb.sh serve   print the server's URL, and keep it until standard input closes
#
# It takes the server that RIVERHEAD_TEST_MYSQLD names, which may be MySQL's, or else the one on PATH or in Debian's
# place. Without one it installs Debian's package (as root), or else conda-forge's MySQL (with micromamba).
set -euo pipefail

own=${XDG_CACHE_HOME:-$HOME/.cache}/riverhead/mysql

find_server() {
	for server in "${RIVERHEAD_TEST_MYSQLD:-}" "$(command -v mariadbd)" /usr/sbin/mariadbd "$own/bin/mysqld"; do
		if [ -x "$server" ]; then return; fi
	done
	return 1
}

install_server() {
	if [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
		echo "Installing MariaDB with apt-get" >&2
		apt-get -qq update || true # one source out of reach need not stop the others
		# These packages hold the programs alone, and start no service.
		DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 install --no-install-recommends \
			mariadb-server-core mariadb-client-core || true
	fi
	if ! find_server && command -v micromamba >/dev/null; then
		echo "Installing MySQL with micromamba into $own" >&2
		micromamba create -q -y -p "$own" -c conda-forge mysql-server
	fi
	find_server || {
		echo "These tests need MariaDB 10.6 or later: install it, or micromamba." >&2
		exit 1
	}
} >&2

fail() {
	cat "$home/log" >&2
	exit 1
}

start() {
	find_server || install_server
	home=$(mktemp -d /tmp/riverhead-mariadb.XXXXXX) # a socket's path must be short
	pid=
	trap 'if [ -n "$pid" ]; then kill -9 "$pid" && wait "$pid"; fi 2>/dev/null || true; rm -rf "$home"' EXIT
	trap 'exit 1' INT TERM HUP PIPE
	local settings=(--no-defaults --datadir="$home/data" --user="$(id -un)" --innodb-buffer-pool-size=64M --innodb-flush-log-at-trx-commit=0)
	if [[ $("$server" --no-defaults --version) == *MariaDB* ]]; then
		settings+=(--innodb-log-file-size=8M --debug-no-sync)
		mariadb-install-db "${settings[@]}" --auth-root-authentication-method=normal --skip-test-db >"$home/log" 2>&1 || fail
	else
		"$server" "${settings[@]}" --initialize-insecure >"$home/log" 2>&1 || fail
		settings+=(--mysqlx=off --skip-log-bin)
	fi
	"$server" "${settings[@]}" --skip-networking --socket="$home/socket" --pid-file="$home/pid" >"$home/log" 2>&1 </dev/null &
	pid=$!
	until grep -q 'ready for connections' "$home/log"; do
		kill -0 "$pid" 2>/dev/null || fail
		sleep 0.05
	done
}

if [ "${1:-}" != serve ]; then
	sed -n '2,7s/^# \{0,1\}//p' "$0" >&2
	exit 2
fi
start
echo "mysql://root@localhost/?socket=$home/socket"
cat >/dev/null
