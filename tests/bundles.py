"""A course's bundle for Gradescope, graded in place."""

import shutil
import zipfile

from baserate.gradescope import autograder
from support import write


def unpacked_bundle(term, top, *options):
    term("gradescope", "hw", *options)
    with zipfile.ZipFile(term.folder / "out/hw-gradescope.zip") as bundle:
        bundle.extractall(top / "source")
    return top


def on_gradescope(top, files):
    shutil.rmtree(top / "submission", ignore_errors=True)
    write(top / "submission", files)
    return autograder.grade(top, step_seconds=0)
