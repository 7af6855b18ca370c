#!/bin/sh
# Lists the commits in a range, oldest first. The default is everything since the last tag.
set -eu
tag=$(git describe --tags --abbrev=0 2>/dev/null || true)
git log --reverse --no-merges --format='%h %s' --end-of-options "${1:-${tag:+$tag..}HEAD}"
