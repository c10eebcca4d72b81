#!/usr/bin/env bash
set -u
root="$(cd "$(dirname "$0")/.." && pwd)"

mkdir -p "$root/results"
# The grader replaces this when it finishes.
echo '{"gradable": false, "format_errors": ["The grader did not finish. This cost you no attempt. Tell your instructor."]}' \
  >"$root/results/.unfinished"
mv "$root/results/.unfinished" "$root/results/results.json"

# The grader closes these folders to other users. The platform reads them afterwards, even if the grader was killed.
trap 'chmod go+rX "$root"/*' EXIT

cd / && python3 -I -m pacproofs.grading.platforms prairielearn "$root"
exit 0
