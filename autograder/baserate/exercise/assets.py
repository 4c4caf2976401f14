"""An exercise's own data and pictures. Only what its public files name is handed out."""

import base64
import mimetypes
import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote, unquote

from baserate.errors import UserError
from baserate.exercise.catalog import KIT, MANIFEST, Exercise
from baserate.storage import files_in

_PICTURE_LINK = re.compile(r"""(!\[[^\]]*\]\(|<img\s[^>]*?src=["'])(<[^>]+>|[^)"'\s]+)""")


def assets_of(exercise: Exercise) -> dict[str, Path]:
    """By their paths from the lesson."""
    text, files = _public_text(exercise), shared_data(exercise) | _own_files(exercise)
    return {name: path for name, path in files.items() if is_named(name, text)}


def is_named(name: str, text: str) -> bool:
    """By its file's name; or, unless it is code, by its stem or its folder in quotes."""
    path = Path(name)
    # `in` goes first, since the text may hold a whole data set and a pattern is far slower.
    spellings = {each for each in (path.name, quote(path.name)) if each in text}
    if any(re.search(rf"(?<![\w-]){re.escape(each)}\b", text) for each in spellings):
        return True
    folders = [folder.as_posix() for folder in path.parents[:-1] if folder.name != "data"]
    stems = [path.stem, path.with_suffix("").as_posix().removeprefix("data/")]
    present = "|".join(re.escape(each) for each in {*stems, *folders} if each in text)
    if path.suffix == ".py" or not present:
        return False
    # In a notebook's file, a backslash comes before a quote.
    return bool(re.search(rf"""["']({present})(\\?["']|/[*{{"'])""", text))


def shared_data(exercise: Exercise) -> dict[str, Path]:
    """An author's `data` folder, beside `exercises`, which serves them all."""
    files = files_in(exercise.project / "data") if exercise.project != KIT else {}
    return {f"data/{name}": path for name, path in files.items()}


def loose_tables(exercise: Exercise) -> list[Path]:
    """Those beside an author's `exercises`, where checks also find a data set."""
    files = exercise.project.iterdir() if exercise.project != KIT else []
    return [path for path in files if path.suffix in (".csv", ".npz")]


def assets_for_checks(exercise: Exercise) -> dict[str, bytes]:
    text = exercise.visible_checks.read_text("utf-8-sig")
    return {n: path.read_bytes() for n, path in assets_of(exercise).items() if is_named(n, text)}


def left_out(exercise: Exercise) -> list[str]:
    return sorted(_own_files(exercise).keys() - assets_of(exercise).keys())


def missing_pictures(exercise: Exercise) -> list[str]:
    links = _PICTURE_LINK.findall(exercise.lesson.read_text("utf-8-sig"))
    local = (name for _, link in links if (name := _file_of(link)))
    return [name for name in local if not (exercise.folder / name).is_file()]


def with_pictures_inside(exercise: Exercise, text: str) -> str:
    """A notebook travels without its folder: to Colab, and to Formgrader."""

    def inline(found: re.Match[str]) -> str:
        path = exercise.folder / _file_of(found[2])
        kind = mimetypes.guess_type(path.name)[0] or ""
        if not path.is_file() or not kind.startswith("image/"):
            return found[0]
        return f"{found[1]}data:{kind};base64,{base64.b64encode(path.read_bytes()).decode()}"

    return _PICTURE_LINK.sub(inline, text)


def beside_the_notebook(exercises: Sequence[Exercise]) -> dict[str, bytes]:
    """What the lessons' cells may open, which share one folder in an assignment."""
    files: dict[str, bytes] = {}
    for exercise in exercises:
        text = _PICTURE_LINK.sub("", exercise.lesson.read_text("utf-8-sig"))
        for name, path in assets_of(exercise).items():
            if (
                is_named(name, text)
                and files.setdefault(name, path.read_bytes()) != path.read_bytes()
            ):
                raise UserError(
                    f"Two exercises of one assignment have different files named {name}. Rename "
                    f"{path}."
                )
    return files


def _own_files(exercise: Exercise) -> dict[str, Path]:
    usual = {MANIFEST, "generated.json", exercise.module_file}
    usual |= {exercise.lesson.name, exercise.visible_checks.name}
    files = files_in(exercise.folder).items()
    return {name: path for name, path in files if name not in usual and path.suffix != ".ipynb"}


def _public_text(exercise: Exercise) -> str:
    paths = (exercise.lesson, exercise.visible_checks)
    return "\n".join(path.read_text("utf-8-sig") for path in paths if path.is_file())


def _file_of(link: str) -> str:
    return "" if re.match(r"\w+:|//", link) else unquote(link.strip("<>"))
