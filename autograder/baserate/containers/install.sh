#!/bin/sh
# Install the kit beside this script into /opt/baserate, as root on Debian or Ubuntu.
set -eu
cd "$(dirname "$0")"
export DEBIAN_FRONTEND=noninteractive PIP_NO_CACHE_DIR=1 PIP_ROOT_USER_ACTION=ignore

apt-get update -qq
apt-get install -y -qq --no-install-recommends ca-certificates libseccomp2 python3-venv tzdata

# The system's Python may be too old for the kit. It only fetches the course's, from conda-forge.
tools=$(mktemp -d)
trap 'rm -rf "$tools"' EXIT
/usr/bin/python3 -m venv "$tools"
"$tools/bin/pip" install --quiet --only-binary :all: 'py-rattler<0.31'
RATTLER_CACHE_DIR="$tools/cache" "$tools/bin/python" - "$(cat python-version.txt)" <<'PYTHON'
import asyncio, os, sys
import rattler

async def fetch():
    wanted, system = [f"python={sys.argv[1]}", "pip"], rattler.VirtualPackage.detect()
    packages = await rattler.solve(["conda-forge"], wanted, virtual_packages=system)
    await rattler.install(packages, "/opt/baserate", show_progress=False)

asyncio.run(fetch())
os._exit(0)  # Its threads can crash an interpreter that is shutting down.
PYTHON

/opt/baserate/bin/python -m pip install --quiet -c pins.txt -r extras.txt ./baserate-kit
