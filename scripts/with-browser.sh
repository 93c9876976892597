#!/bin/sh
# with-browser.sh chromium|firefox COMMAND...
# Runs a command that needs a browser, installing it first if neither $CHROMIUM or $FIREFOX nor PATH has it.
set -eu

browser=$1
shift
own=${XDG_CACHE_HOME:-$HOME/.cache}/riverhead/firefox

has_browser() {
	if [ "$browser" = chromium ]; then
		[ -n "${CHROMIUM:-}" ] || command -v chromium || command -v chromium-browser || command -v google-chrome
	else
		[ -n "${FIREFOX:-}" ] || command -v firefox-esr || command -v firefox || { [ -x "$own/bin/firefox" ] && export FIREFOX="$own/bin/firefox"; }
	fi
} >/dev/null

# Only root gets the system's package, which brings the libraries that a bare container lacks.
if ! has_browser && [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
	[ "$browser" = chromium ] && package=chromium || package=firefox-esr
	echo "Installing $package with apt-get" >&2
	apt-get -qq update || true # one source out of reach need not stop the others
	DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 install --no-install-recommends "$package" >/dev/null || true
fi
if [ "$browser" = chromium ]; then
	has_browser || npx playwright-core install chromium
elif ! has_browser; then
	if command -v micromamba >/dev/null; then
		echo "Installing Firefox with micromamba into $own" >&2
		micromamba create -q -y -p "$own" -c conda-forge firefox gtk3 alsa-lib >&2
	fi
	has_browser || {
		echo "These tests need Firefox: install it, or micromamba, or name it in \$FIREFOX." >&2
		exit 1
	}
fi
exec "$@"
