#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image. The system's python3 is left as it is.
set -euo pipefail
source="$(cd "$(dirname "$0")" && pwd)"
venv="$(dirname "$source")/venv"

new_enough() { "$1" -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; }
python=
for candidate in python3 python3.13 python3.12 python3.11; do
  if new_enough "$candidate"; then python="$candidate"; break; fi
done
if [ -z "$python" ]; then
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y python3.11 python3.11-venv libseccomp2
  python=python3.11
fi

umask 022
"$python" -m venv "$venv"
"$venv/bin/pip" install --quiet -r "$source/requirements.txt" "$source"/pacproofs-*.whl
# The package holds reference learners.
chmod go-rwx "$source" "$venv"/lib/python*/site-packages/pacproofs
