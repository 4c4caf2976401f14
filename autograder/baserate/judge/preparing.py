"""What a grader needs before it can make a suite: a secret, a store and confinement."""

import secrets
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from baserate.errors import UserError
from baserate.runner.sandbox.system import why_not_confinable
from baserate.storage import write_whole


def usual_inputs_folder() -> Path:
    return user_cache_path("baserate") / "inputs"


def read_secret(folder: Path) -> str:
    """The secret kept in `folder`, made on first use. It seeds the inputs that stop hard-coding."""
    path = folder / "secret"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "secret.lock"):
            if not path.exists():
                write_whole(path, secrets.token_hex(32), mode=0o600)
    return path.read_text().strip()


def require_confinement(how_to_override: str) -> None:
    if reason := why_not_confinable():
        raise UserError(
            f"Submitted code cannot be confined here: {reason}. It could read the solutions or "
            "change your files. Grade in a container, whose recipe `baserate course container` "
            f"writes into your course, or accept that risk with {how_to_override}."
        )
