#!/bin/sh
# Run a command with this many megabytes, no swap, and half a CPU. It needs root and Linux.
set -eu
bytes=$(($1 * 1024 * 1024))
shift
if [ ! -d /sys/fs/cgroup/memory ]; then
  exec systemd-run --quiet --scope -p "MemoryMax=$bytes" -p MemorySwapMax=0 -p CPUQuota=50% \
    -p OOMPolicy=continue "$@"
fi
# Below the caller's own groups, so that their limits still hold.
below() {
  own=$(awk -F: -v kind="$1" '$2 ~ "(^|,)" kind "(,|$)" { print $3 }' /proc/self/cgroup)
  echo "/sys/fs/cgroup/$1$own/baserate-$$"
}
memory=$(below memory)
cpu=$(below cpu)
mkdir "$memory" "$cpu"
trap 'rmdir "$memory" "$cpu"' EXIT
echo "$bytes" >"$memory/memory.limit_in_bytes"
echo 0 >"$memory/memory.swappiness"
echo $(($(cat "$cpu/cpu.cfs_period_us") / 2)) >"$cpu/cpu.cfs_quota_us"
sh -c 'echo $$ >"$1/cgroup.procs" && echo $$ >"$2/cgroup.procs" && shift 2 && exec "$@"' \
  - "$memory" "$cpu" "$@"
