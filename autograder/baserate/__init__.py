"""Auto-graded exercises with feedback that names the mistake."""

from typing import Any

__version__ = "0.5.0"


def load_ipython_extension(shell: Any) -> None:
    """What `%load_ext baserate` calls."""
    from baserate.learner import magics

    magics.load_ipython_extension(shell)
