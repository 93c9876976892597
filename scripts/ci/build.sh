#!/bin/sh
# Builds riverhead, without its page, and the program that posts its report:  build.sh FOLDER
set -eu
mkdir -p "$1"
into=$(cd "$1" && pwd)
cd "$(dirname "$0")/../.."
CGO_ENABLED=0 GOWORK=off go build -tags nomsgpack -trimpath -buildvcs=false -ldflags '-s -w' -o "$into/" ./cmd/riverhead ./scripts/ci
