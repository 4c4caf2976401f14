#!/bin/sh
# Run the tests at both ends of the claimed ranges: the oldest Python with the oldest
# dependencies, and the newest with the newest. `make versions` calls this.
# uv fetches those Pythons. OLDEST and NEWEST can give the paths of others.
set -eu
environments=$(mktemp -d)
trap 'rm -rf "$environments"' EXIT
for pair in "${OLDEST:-3.11} lowest-direct" "${NEWEST:-3.13} highest"; do
  folder="$environments/${pair##* }"
  uv venv --quiet --python "${pair% *}" "$folder"
  uv pip install --quiet --python "$folder" --resolution "${pair##* }" --compile-bytecode \
    --editable ".[teach,dev]"
  "$folder/bin/pytest" tests -n 2 --dist loadfile -q
done
