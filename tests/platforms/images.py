"""Containers without Docker: a bare Debian root, and throwaway overlays on it."""

import os
import shlex
import shutil
import ssl
import subprocess
import tempfile
from pathlib import Path

from support import ROOT
from walls import hide_landlock

DOCKERS_CAPABILITIES = (
    "chown dac_override fowner fsetid kill setgid setuid setpcap net_bind_service net_raw "
    "sys_chroot mknod audit_write setfcap"
)
PATH = "/usr/sbin:/usr/bin:/sbin:/bin"


class Image:
    def __init__(self, folder, layers=()):
        self.folder, self.layers = folder, list(layers)

    @classmethod
    def bare(cls, folder, release):
        command = ["debootstrap", "--variant=minbase", release, folder / "base"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return cls(folder, [folder / "base"])

    def build(self, files, command):
        """A new image: this one with these files, after `command` has run with the network."""
        layer = Path(tempfile.mkdtemp(dir=self.folder))
        for place, source in files.items():
            copy = shutil.copytree if source.is_dir() else shutil.copy
            (layer / place.lstrip("/")).parent.mkdir(parents=True, exist_ok=True)
            copy(source, layer / place.lstrip("/"))
        # A network may have certificates of its own.
        shutil.copy(ssl.get_default_verify_paths().cafile, layer / "trusted.pem")
        trust = dict.fromkeys(["SSL_CERT_FILE", "PIP_CERT"], "/trusted.pem")
        done = self._run(layer, command, [], trust, "/", [], None)
        assert done.returncode == 0, done.stdout
        return Image(self.folder, [layer, *self.layers])

    def run(self, command, mounts=(), env=None, cwd="/", megabytes=768, landlock=True):
        """With Gradescope's limits and no network. A mount is (source, target, is read-only)."""
        limits = ["sh", ROOT / "tools/limited.sh", str(megabytes), "unshare", "--net"]
        with tempfile.TemporaryDirectory(dir=self.folder) as layer:
            before = None if landlock else hide_landlock
            return self._run(Path(layer), command, mounts, env or {}, cwd, limits, before)

    def _run(self, layer, command, mounts, env, cwd, limits, before):
        layer.chmod(0o755)
        with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
            root, lower = f"{scratch}/root", ":".join(map(str, self.layers))
            options = f"lowerdir={lower},upperdir={layer},workdir={scratch}/work"
            steps = [
                ["mkdir", root, f"{scratch}/work"],
                ["mount", "-t", "overlay", "overlay", "-o", options, root],
                ["mount", "-t", "proc", "proc", f"{root}/proc"],
            ]
            steps += [["ip", "link", "set", "lo", "up"]] if limits else []
            for source, target, read_only in mounts:
                mode = "bind,ro" if read_only else "bind"
                steps += [["mkdir", "-p", root + target]]
                steps += [["mount", "-o", mode, str(source), root + target]]
            kept = ",".join(["-all", *(f"+{name}" for name in DOCKERS_CAPABILITIES.split())])
            settings = [f"{n}={v}" for n, v in ({"PATH": PATH, "HOME": "/root"} | env).items()]
            inside = ["setpriv", f"--bounding-set={kept}", "env", *settings, *command]
            steps += [["unshare", "--root", root, "--wd", cwd, *inside]]
            script = " && ".join(map(shlex.join, steps))
            apart = ["unshare", "--mount", "--pid", "--fork", "--kill-child"]
            return subprocess.run(
                [*limits, *apart, "sh", "-c", script],
                env={"PATH": os.environ["PATH"] + ":" + PATH},
                preexec_fn=before,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                timeout=1200,
            )
