"""Noting which tasks an answer really calls, and putting a right one in a faulty one's place."""

from collections import namedtuple
from collections.abc import Callable, Mapping
from functools import wraps
from inspect import isfunction
from typing import Any

import numpy as np

from baserate.runner.protocol import Form, StandIn
from baserate.work.program import is_students

_KINDS = {"list": list, "tuple": tuple, "array": np.ndarray}
Function = Callable[..., Any]


class Calls:
    """Every task of a loaded answer is called through here. A task's id is `module.name`."""

    def __init__(self, report: Callable[[str, Form], None]) -> None:
        self._report = report
        self._references: dict[str, Any] = {}
        self._classes: dict[str, type] = {}
        self._methods: set[Function] = set()
        self.begin("", {})

    def begin(self, checked: str, stand_ins: Mapping[str, StandIn]) -> None:
        self._checked, self._stand_ins = checked, stand_ins
        self._started, self._finished = {checked}, {checked}

    def follow(self, task: str, definition: Any, is_blank: Callable[[Function], bool]) -> Any:
        """What to bind a task's name to. `is_blank` tells a method that is still the stub's."""
        if not isinstance(definition, type):
            return self._followed(task, definition, None) if callable(definition) else definition
        self._classes[task] = definition
        if is_students(definition.__module__):
            for name, method in list(vars(definition).items()):
                if isfunction(method) and method not in self._methods:
                    setattr(definition, name, self._followed_method(task, method, name, is_blank))
        return definition

    def _followed_method(
        self, task: str, own: Function, name: str, is_blank: Callable[[Function], bool]
    ) -> Function:
        followed = self._followed(task, own, name)

        @wraps(own)
        def method(*args: Any, **kwargs: Any) -> Any:
            checked_class = self._classes.get(self._checked, ())
            is_inherited = task != self._checked and args and isinstance(args[0], checked_class)
            # A subclass that inherits a blank method lacks that method. It has called no task.
            if is_inherited and is_blank(own):
                return own(*args, **kwargs)
            return followed(*args, **kwargs)

        self._methods.add(method)
        return method

    def _followed(self, task: str, own: Function, method: str | None) -> Function:
        @wraps(own)
        def followed(*args: Any, **kwargs: Any) -> Any:
            # Reported at once, since a call that never ends matters most.
            if task not in self._started:
                self._started.add(task)
                self._report(task, None)
            if task in self._stand_ins and (right := self._reference(task, method)):
                named = {name: _as_checks_give(value) for name, value in kwargs.items()}
                result = right(*map(_as_checks_give, args), **named)
                return result if method else _recast(result, self._stand_ins[task].form)
            result = own(*args, **kwargs)
            if task not in self._finished:
                self._finished.add(task)
                self._report(task, _form_of(result))
            return result

        return followed

    def _reference(self, task: str, method: str | None) -> Any:
        if task not in self._references:
            names: dict[str, Any] = {"__name__": __name__}
            exec(self._stand_ins[task].code, names)
            self._references[task] = names[task.partition(".")[2]]
        return vars(self._references[task]).get(method) if method else self._references[task]


def _as_checks_give(argument: Any) -> Any:
    """A reference expects arrays, where the learner's own version may have taken any sequence."""
    is_column = hasattr(type(argument), "to_numpy") and argument.ndim == 1
    return np.array(argument) if isinstance(argument, list) or is_column else argument


def _form_of(value: Any, depth: int = 0) -> Form:
    if type(value).__name__ == "Series":
        return ["series", []]
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return ["named", list(value._fields)]
    kind = next((name for name, each in _KINDS.items() if isinstance(value, each)), None)
    items = value[:4] if kind in ("list", "tuple") and depth < 3 else []
    return [kind, [_form_of(item, depth + 1) for item in items]] if kind else None


def _recast(value: Any, form: Form) -> Any:
    if form is None or not isinstance(value, list | tuple | np.ndarray):
        return value
    kind, inner = form
    if isinstance(value, np.ndarray) and kind == "series" and value.ndim == 1:
        import pandas as pd

        return pd.Series(value)
    if kind == "named" and len(inner) == len(value):
        return namedtuple("Result", inner)(*value)
    if kind not in ("list", "tuple"):
        return value
    if isinstance(value, np.ndarray):
        value = list(value) if inner and inner[0] else value.tolist()
    if any(inner):
        value = [_recast(item, inner[min(n, len(inner) - 1)]) for n, item in enumerate(value)]
    return tuple(value) if kind == "tuple" else list(value)
