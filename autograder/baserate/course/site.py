"""What a hub has set for nbgrader in Jupyter's own folders, which a course must not replace."""

from contextvars import ContextVar
from pathlib import Path

from jupyter_core.paths import jupyter_config_path
from traitlets.config.loader import Config, JSONFileConfigLoader, PyFileConfigLoader

# One of those files may be a course's, which asks for the site's settings in turn.
_is_reading: ContextVar[bool] = ContextVar("is_reading", default=False)
_LOADERS = {".py": PyFileConfigLoader, ".json": JSONFileConfigLoader}


def site_config(course_folder: Path) -> Config:
    config = Config()
    if _is_reading.get():
        return config
    token = _is_reading.set(True)
    try:
        for folder in map(Path, reversed(jupyter_config_path())):
            for name in ("jupyter_config", "nbgrader_config"):
                for suffix, loader in _LOADERS.items():
                    path = folder / f"{name}{suffix}"
                    if path.is_file() and folder.resolve() != course_folder.resolve():
                        config.merge(loader(path.name, str(folder)).load_config())
    finally:
        _is_reading.reset(token)
    config.pop("Baserate", None)
    return config
