#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image. uv brings a current Python, and the system's is left alone.
set -euo pipefail
source="$(cd "$(dirname "$0")" && pwd)"
root="$(dirname "$source")"
umask 022

if ! python3 -m pip install --quiet --target "$root/uv" uv; then
  curl -LsSf https://astral.sh/uv/install.sh | UV_UNMANAGED_INSTALL="$root/uv/bin" sh
fi
uv="$root/uv/bin/uv"
# Not under root's home, since students' code may run as another user.
export UV_PYTHON_INSTALL_DIR="$root/python" UV_NO_CACHE=1

if ! "$uv" venv --quiet --no-project --managed-python --python PYTHON_VERSION "$root/venv"; then
  echo "Python PYTHON_VERSION could not be downloaded, so one of this image's is used. Newer syntax will go to review." >&2
  "$uv" venv --quiet --no-project --no-python-downloads --python '>=3.11' "$root/venv"
fi
"$uv" pip install --quiet --compile-bytecode --python "$root/venv" -r "$source/requirements.txt" "$source"/pacproofs-*.whl
# The package holds reference learners.
chmod go-rwx "$source" "$root"/venv/lib/python*/site-packages/pacproofs
