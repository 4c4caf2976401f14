"""The rules that every classifier keeps, for exercises to share. It is scored by its methods.

A hidden suite calls `classifier_rules` with its tasks, and has the fixtures that those checks name.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baserate.checks.api import as_array, blame, expect, kept, require
from baserate.checks.call_log import Wrong, current
from baserate.checks.compare import same
from baserate.checks.inputs import SECRET_CASES
from baserate.checks.rules import check
from baserate.runner.protocol import NoResult

LOGS, PROBABILITIES, LABELS = "predict_joint_log_proba", "predict_proba", "predict"


@dataclass
class Case:
    """Rows to learn from and rows to predict, with each task's right joint log scores."""

    X: NDArray[Any]
    y: NDArray[Any]
    queries: NDArray[Any]
    settings: Mapping[str, Any]
    logs: Mapping[str, NDArray[np.float64]]


def plain_labels(rng: np.random.Generator, sizes: Iterable[int]) -> NDArray[np.int64]:
    """Shuffled labels from 0 whose order is the same by value, by size and by first appearance."""
    counts = np.sort(list(sizes))[::-1]
    labels = np.arange(len(counts))
    return np.append(labels, rng.permutation(np.repeat(labels, counts - 1)))


def expect_predictions(answer: Any, task: str, cases: Iterable[Case]) -> None:
    """Judge the methods that are right on ordinary inputs: the others have cost their points."""
    for case in cases:
        _expect_methods(_fitted(answer, task, case), task, case)


def require_a_proper_fit(
    make_model: Callable[[], Any], X: Any, y: Sequence[Any], other_y: Sequence[Any], rows: Any
) -> None:
    """For a visible check: fit returns self, sorts classes_, starts afresh and shares nothing.

    `y` does not begin with its lowest label, and `other_y` gives `rows` other scores.
    """
    model, complaint = make_model(), f"expected {sorted(set(y))}"
    require(model.fit(X, y) == model, "expected fit to return self")
    classes = as_array(model.classes_, "classes_").tolist()
    require(classes != list(dict.fromkeys(y)), complaint, mistake="classes_not_sorted")
    require(classes == sorted(set(y)), complaint)

    before = model.predict_joint_log_proba(rows)
    other = make_model().fit(X, other_y)
    require(
        _is_unchanged(model.predict_joint_log_proba(rows), before),
        "expected the scores that it gave before another model was fitted",
        mistake="shared_state",
    )
    fresh = other.predict_joint_log_proba(rows)
    with blame(Exception, "remembers_earlier_fit"):
        refitted = model.fit(X, other_y).predict_joint_log_proba(rows)
    require(
        _is_unchanged(refitted, fresh),
        "expected the scores of a new model that has had only the second fit",
        mistake="remembers_earlier_fit",
    )


def _is_unchanged(now: Any, before: Any) -> bool:
    return same(now, before) or repr(now) == repr(before)  # It may be an object, and no number.


def classifier_rules(*tasks: str) -> dict[str, Callable[..., None]]:
    """The checks, by name, for a suite to add to its `globals()`."""

    @check(tasks, LOGS, core=True)
    def test_log_scores(answer: Any, task: str, tables: Sequence[Case]) -> None:
        """predict_joint_log_proba is right for two classes, labelled 0 and 1."""
        _expect_of_new_models(answer, task, tables, LOGS)

    @check(tasks, PROBABILITIES, core=True)
    def test_probabilities(answer: Any, task: str, tables: Sequence[Case]) -> None:
        """predict_proba is right for two classes, labelled 0 and 1."""
        _expect_of_new_models(answer, task, tables, PROBABILITIES)

    @check(tasks, "independent")
    def test_models_share_nothing(answer: Any, task: str, tables: Sequence[Case]) -> None:
        """Two models share nothing."""
        method = LOGS if kept(LOGS) else PROBABILITIES
        models = [_fitted(answer, task, case, alone=False) for case in tables[:3]]
        for model, case in zip(models, tables, strict=False):
            _expect_method(model, task, case, method)

    @check(tasks, LABELS, weight=6)
    def test_labels(answer: Any, task: str, tables: Sequence[Case]) -> None:
        """predict gives the most probable class of each row."""
        for case in tables[:-SECRET_CASES]:  # Those from the secret may not decide a further rule.
            model = _fitted(answer, task, case)
            try:
                _expect_method(model, task, case, LABELS)
            except (NoResult, Wrong) as error:
                is_stopped = isinstance(error, NoResult) and error.is_stopped
                if is_stopped or not (faulty := _faulty_method()):
                    raise
                # It may build on that method, which has cost its points already.
                current.get().pin(model, faulty, _right_result(task, case, faulty))
                current.get().comparisons.clear()
                _expect_method(model, task, case, LABELS)

    @check(tasks, "fit")
    def test_fit(answer: Any, task: str, tables: Sequence[Case]) -> None:
        """fit forgets any earlier fit, and returns self."""
        model = _fitted(answer, task, tables[0])
        # The first of these has the columns of the earlier fit, and the second has others.
        for case in tables[1:3]:
            require(model.fit(case.X, case.y) == model, "expected fit to return self")
            _expect_methods(model, task, case)

    @check(tasks, "classes")
    def test_any_number_of_classes(answer: Any, task: str, more_classes: Sequence[Case]) -> None:
        """It handles one class, and more than two."""
        expect_predictions(answer, task, more_classes)

    @check(tasks, "labels", weight=2)
    def test_any_labels(answer: Any, task: str, any_labels: Sequence[Case]) -> None:
        """Labels may be strings, booleans or any integers, and classes_ holds them sorted."""
        for case in any_labels:
            if kept("classes") or len(np.unique(case.y)) == 2:
                model = _fitted(answer, task, case)
                expect(model.classes_, np.unique(case.y))
                _expect_methods(model, task, case)

    return {name: test for name, test in locals().items() if name.startswith("test_")}


def _fitted(answer: Any, task: str, case: Case, alone: bool | None = None) -> Any:
    """A model that is `alone` has the module to itself, so that shared state costs just once."""
    if not kept("independent") if alone is None else alone:
        current.get().reload()
    model = getattr(answer, task)(**case.settings)
    model.fit(case.X, case.y)
    return model


def _expect_of_new_models(answer: Any, task: str, cases: Sequence[Case], method: str) -> None:
    first, *others = cases
    # The check of the log scores has made models before that of the probabilities.
    model = _fitted(answer, task, first, alone=method != LOGS)
    result = _expect_method(model, task, first, method)
    alone = not _is_repeatable(answer, task, first, method, result)
    for case in others:
        _expect_method(_fitted(answer, task, case, alone), task, case, method)


def _is_repeatable(answer: Any, task: str, case: Case, method: str, result: Any) -> bool:
    try:
        return same(getattr(_fitted(answer, task, case, False), method)(case.queries), result)
    except NoResult as failure:
        if failure.kind != "raised":
            raise
        return False


def _expect_methods(model: Any, task: str, case: Case) -> None:
    for method in filter(kept, (LOGS, PROBABILITIES, LABELS)):
        if method != LABELS or not _faulty_method():
            _expect_method(model, task, case, method)


def _faulty_method() -> str | None:
    return next((method for method in (LOGS, PROBABILITIES) if not kept(method)), None)


def _right_result(task: str, case: Case, method: str) -> Any:
    logs = case.logs[task]
    return logs if method == LOGS else np.exp(logs - np.logaddexp.reduce(logs, axis=1)[:, None])


def _expect_method(model: Any, task: str, case: Case, method: str) -> Any:
    logs, result = case.logs[task], getattr(model, method)(case.queries)
    if method == PROBABILITIES:
        expect(result, _right_result(task, case, method), atol=1e-6)
    elif method == LABELS:
        _expect_winners(case, logs, result)
    elif np.isfinite(logs).all():
        expect(result, logs)
    else:
        # A very low number for an impossible class is as good as -inf.
        scores = np.exp(as_array(result, "the log scores", 2))
        expect(scores, np.exp(logs), "the exponential of that", atol=1e-6)
    return result


def _expect_winners(case: Case, logs: NDArray[np.float64], result: Any) -> None:
    classes, labels = np.unique(case.y), as_array(result, "the labels")
    require(len(labels) == len(logs), f"expected {len(logs)} labels, one for each row")
    # In a near tie, either label will do.
    allowed = logs > logs.max(axis=1, keepdims=True) - 1e-3
    chosen = labels.astype(object)[:, None] == classes.astype(object)
    right = np.where((allowed & chosen).any(axis=1), chosen.argmax(axis=1), logs.argmax(axis=1))
    expect(labels, classes[right])
