#!/bin/sh
# Set up Windows CPython with the kit's libraries in the folder given, for Wine to run.
# It needs 64-bit Wine and micromamba. tests/platforms/windows.py calls it with its own Python.
set -eu
python=${PYTHON:-python3}
project=$(realpath "$(dirname "$0")/..")
mkdir -p "$1"
cd "$1"

# `./windows PROGRAM ...` runs a program there. NumPy needs Python's C runtime in place of Wine's.
cat > windows <<'SCRIPT'
#!/bin/sh
here=$(realpath "$(dirname "$0")")
export WINEPREFIX="$here/wine" WINEDEBUG=-all LC_ALL=C.UTF-8
export WINEDLLOVERRIDES='ucrtbase=n,b;mscoree,mshtml,winedbg.exe,winemenubuilder.exe=d'
export WINEPATH="Z:$here/venv/Scripts;Z:$here/python/Library/bin"
unset PYTHONDONTWRITEBYTECODE PYTHONIOENCODING PYTHONPATH PYTHONUTF8 OPENBLAS_CORETYPE
exec wine "$@"
SCRIPT
chmod +x windows

# Under Wine, Python starts only if its streams are pipes or a terminal.
piped() {
  said=$(: | ./windows "$@" 2>&1) || { echo "$said" >&2; return 1; }
}

# Wine 8 runs neither Python 3.12 nor what recent Rust compiles, which holds two libraries back.
micromamba create --yes --quiet --prefix "$PWD/python" --platform win-64 \
  --override-channels --channel conda-forge python=3.11
printf '%s\n' nh3==0.2.15 rpds-py==0.18.0 > held-back.txt
"$python" -m uv pip compile --quiet "$project/pyproject.toml" --extra teach \
  --python-platform windows --python-version 3.11 --only-binary :all: \
  --override held-back.txt --output-file libraries.txt
"$python" -m pip download --quiet --quiet --requirement libraries.txt --no-deps --dest wheels \
  --platform win_amd64 --python-version 3.11 --only-binary :all:

piped winecfg -v win10
piped python/python.exe -m venv venv
piped python -m pip install --no-index --no-deps --no-compile wheels/*.whl
touch ready
