#!/usr/bin/env bash
# A real, throwaway PostgreSQL for tests, without Docker. It listens only on a socket in a private folder.
#
#   postgres.sh run COMMAND...   run COMMAND beside an empty server, named by RIVERHEAD_TEST_POSTGRES
#   postgres.sh serve            print the server's URL, and keep it until standard input closes
#
# It takes the server on PATH or in Debian's place. Without one it installs Debian's package (as root), or else
# conda-forge's (with micromamba).
set -euo pipefail

is_root() { [ "$(id -u)" = 0 ]; }

# As root the server runs as nobody, who cannot enter root's home.
if is_root; then
	own=/var/cache/riverhead/postgresql
else
	own=${XDG_CACHE_HOME:-$HOME/.cache}/riverhead/postgresql
fi

find_server() {
	local initdb
	for initdb in "$own/bin/initdb" $(printf '%s\n' /usr/lib/postgresql/*/bin/initdb | sort -rV) "$(command -v initdb)"; do
		if [ -x "$initdb" ]; then
			bin=$(dirname "$initdb")
			return
		fi
	done
	return 1
}

install_server() {
	if is_root && command -v apt-get >/dev/null; then
		echo "Installing PostgreSQL with apt-get" >&2
		apt-get -qq update || true # one source out of reach need not stop the others
		DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 install --no-install-recommends postgresql || true
	fi
	if ! find_server && command -v micromamba >/dev/null; then
		echo "Installing PostgreSQL with micromamba into $own" >&2
		micromamba create -q -y -p "$own" -c conda-forge 'postgresql>=15'
	fi
	find_server || {
		echo "These tests need PostgreSQL 15 or later: install it, or micromamba." >&2
		exit 1
	}
} >&2

# PostgreSQL refuses to run as root.
as_owner() {
	if is_root; then
		(cd / && setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups "$@")
	else
		"$@"
	fi
}

start() {
	find_server || install_server
	home=$(mktemp -d /tmp/riverhead-postgres.XXXXXX) # a socket's path must be short
	trap 'as_owner "$bin/pg_ctl" -s -D "$home/data" -m immediate stop 2>/dev/null || true; rm -rf "$home"' EXIT
	trap 'exit 1' INT TERM HUP PIPE
	if is_root; then chown nobody "$home"; fi
	as_owner "$bin/initdb" -D "$home/data" -U postgres -A trust -E UTF8 --no-locale --no-sync >/dev/null
	printf 'local all postgres trust\nlocal all all scram-sha-256\n' >"$home/data/pg_hba.conf" # other users need a password
	as_owner "$bin/pg_ctl" -s -w -D "$home/data" -l "$home/log" \
		-o "-c listen_addresses= -c unix_socket_directories=$home -c port=5432 -c fsync=off -c jit=off -c log_min_messages=fatal" start >&2 </dev/null || {
		cat "$home/log" >&2
		exit 1
	}
	url="postgres:///postgres?host=$home&port=5432&user=postgres"
}

case ${1:-} in
serve)
	start
	echo "$url"
	cat >/dev/null
	;;
run)
	start
	RIVERHEAD_TEST_POSTGRES=$url "${@:2}"
	;;
*)
	sed -n '2,8s/^# \{0,1\}//p' "$0" >&2
	exit 2
	;;
esac
