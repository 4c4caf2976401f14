#!/bin/sh
# Run a command in a copy of this system that is gone when it ends. It needs root and Linux.
set -eu
if [ "${1:-}" != --inside ]; then
  top=$(mktemp -d)
  trap 'rmdir "$top"' EXIT
  unshare --mount --pid --fork --kill-child sh "$0" --inside "$top" "$@"
  exit
fi
top=$2
shift 2
mount -t tmpfs tmpfs "$top"
# An overlay does not reach into other file systems, and the project may be on one.
for layer in / "$PWD"; do
  scratch=$(mktemp -d -p "$top")
  mkdir -p "$scratch/changes" "$scratch/work" "$top/root$layer"
  mount -t overlay overlay -o "lowerdir=$layer,upperdir=$scratch/changes,workdir=$scratch/work" \
    "$top/root$layer"
done
mount -t proc proc "$top/root/proc"
mount --rbind /dev "$top/root/dev"
touch "$top/root/throwaway"
exec unshare --root "$top/root" --wd "$PWD" "$@"
