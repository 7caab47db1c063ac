#!/usr/bin/env bash
# Finds or makes a Python that can grade the lesson, and writes its path to the file `interpreter`.
set -euo pipefail

# Gradescope may run a copy of this script from the folder above the unpacked zip.
cd "$(dirname "${BASH_SOURCE[0]}")"
[ -f pins.json ] || cd source
here=$PWD

can_grade() { "$1" -m courseware.cli.autograder "$here"; }

if can_grade python3 2>/dev/null; then
  python3 -c 'import sys; print(sys.executable)' > interpreter
  exit
fi

# Ubuntu 22.04 has Python 3.10. uv finds a newer one, or else downloads one into this folder.
export UV_PYTHON_INSTALL_DIR=$here/pythons UV_NO_CACHE=1
if ! uv=$(command -v uv); then
  if ! python3 -m pip --version > /dev/null 2>&1; then
    apt-get update
    apt-get install --yes python3-pip
  fi
  python3 -m pip install --quiet --no-cache-dir --upgrade --target tools uv
  uv=$here/tools/bin/uv
fi
rm -rf venv
"$uv" venv --python '>=3.11,<3.14' venv
"$uv" pip install --python venv/bin/python --compile-bytecode --requirement requirements.txt
can_grade venv/bin/python
echo "$here/venv/bin/python" > interpreter
