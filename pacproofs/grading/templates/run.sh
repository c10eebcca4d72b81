#!/usr/bin/env bash
set -u
root="$(cd "$(dirname "$0")/.." && pwd)"

mkdir -p "$root/results"
# The grader replaces this when it finishes.
echo '{"gradable": false, "format_errors": ["The grader did not finish. This cost you no attempt. Tell your instructor."]}' \
  >"$root/results/.unfinished"
mv "$root/results/.unfinished" "$root/results/results.json"

# The platform reads these folders afterwards as their owner, so they are opened again at the end.
private=("$root/tests" "$root/student" "$root/results")
[ -d "$root/data" ] && private+=("$root/data")
trap 'chmod go+rX "${private[@]}"' EXIT
chmod go-rwx "${private[@]}"

cd / && python3 -I -m pacproofs.grading.platforms prairielearn "$root"
exit 0
