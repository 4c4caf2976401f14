"""The feedback page and the class report. Both are one file, with no script."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from baserate.pages.prose import prose_html
from baserate.pages.standing import Item, Standing
from baserate.results import OUTCOME_WORDS, STATUS_WORDS, TaskResult

_PAGES = Environment(
    loader=PackageLoader("baserate.pages"),
    autoescape=select_autoescape(["html"]),
    auto_reload=False,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_PAGES.filters["points"] = lambda points: f"{round(points, 2):g}"
_PAGES.globals |= {"words": STATUS_WORDS, "outcomes": OUTCOME_WORDS}
_PAGES.filters["prose"] = prose_html
_BINS = 10


@dataclass
class TaskRow:
    exercise: str
    task: str
    passed: int
    wrong: int
    todo: int


@dataclass
class CommonMistake:
    example: TaskResult
    students: list[str]


def feedback_page(assignment: str, standing: Standing) -> str:
    return _PAGES.get_template("feedback.html").render(assignment=assignment, standing=standing)


def feedback_text(assignment: str, standing: Standing) -> str:
    return _PAGES.get_template("feedback.txt").render(assignment=assignment, standing=standing)


def task_panel(item: Item) -> str:
    """A task's verdict and code, for Formgrader."""
    return _PAGES.get_template("task.html").render(item=item)


def class_report(assignment: str, standings: Sequence[Standing], unmatched: Sequence[str]) -> str:
    graded = [each for each in standings if each.state == "graded"]
    shares = [each.points_so_far / each.max_points for each in graded]
    bins = Counter(min(int(share * _BINS + 1e-9), _BINS - 1) for share in shares)
    outcomes: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    mistakes: dict[tuple[str, str, str], CommonMistake] = {}
    for each in graded:
        for result in (item.result for item in each.items if item.result):
            outcomes[result.exercise, result.task][result.status] += 1
            if result.diagnosis:
                key = (result.exercise, result.task, result.diagnosis)
                mistake = mistakes.setdefault(key, CommonMistake(result, []))
                mistake.students.append(each.person.name or each.person.id)
    return _PAGES.get_template("report.html").render(
        assignment=assignment,
        standings=standings,
        graded=len(graded),
        states=Counter(each.status for each in standings),
        median=statistics.median(shares) if shares else None,
        bins=[bins[number] for number in range(_BINS)],
        tasks=[
            TaskRow(*task, n["passed"], n.total() - n["passed"] - n["todo"], n["todo"])
            for task, n in outcomes.items()
        ],
        mistakes=sorted(mistakes.values(), key=lambda mistake: -len(mistake.students)),
        attention=[
            each for each in standings if each.doubts or each.notes or each.state == "waiting"
        ],
        unmarked=[each for each in standings if each.unmarked],
        absent=[each for each in standings if each.state == "not_submitted"],
        unmatched=unmatched,
    )
