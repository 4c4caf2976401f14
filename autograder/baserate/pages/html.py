"""The feedback page and the class report. Both are one file, with no script."""

import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from baserate.lms.roster import Person
from baserate.pages.concerns import LOW_SHARE, whom_to_help
from baserate.pages.mistakes import common_mistakes
from baserate.pages.prose import code_spans, prose_html
from baserate.results import OUTCOME_WORDS, STATUS_WORDS
from baserate.standing.standing import Item, Standing
from baserate.wording import counted, number

_DIRECTION_CONTROLS = re.compile("[\u202a-\u202e\u2066-\u2069]")


def _in_reading_order(value: object) -> object:
    """One of these in a name, a file name or code would turn around the text that follows."""
    return type(value)(_DIRECTION_CONTROLS.sub("", value)) if isinstance(value, str) else value


_PAGES = Environment(
    loader=PackageLoader("baserate.pages"),
    autoescape=select_autoescape(["html"]),
    auto_reload=False,
    finalize=_in_reading_order,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_PAGES.globals |= {"words": STATUS_WORDS, "outcomes": OUTCOME_WORDS}
_PAGES.filters |= {"points": number, "counted": counted, "prose": prose_html, "code": code_spans}
_BINS = 10


@dataclass
class TaskRow:
    exercise: str
    task: str
    passed: int
    wrong: int
    todo: int


def feedback_page(assignment: str, standing: Standing) -> str:
    return _PAGES.get_template("feedback.html").render(assignment=assignment, standing=standing)


def feedback_text(assignment: str, standing: Standing) -> str:
    return _PAGES.get_template("feedback.txt").render(assignment=assignment, standing=standing)


def task_panel(item: Item) -> str:
    """A task's verdict and code, for Formgrader."""
    return _PAGES.get_template("task.html").render(item=item)


def _outcome(item: Item) -> str:
    """After any mark that was given by hand."""
    if item.result and not item.is_overridden:
        return item.result.status
    return "passed" if item.mark == item.max_points else "failed"


def class_report(assignment: str, standings: Sequence[Standing], unmatched: Sequence[str]) -> str:
    """Of those who are still in the course."""
    standings = [each for each in standings if not each.has_left]
    graded = [each for each in standings if each.state == "graded"]
    shares = [each.points / each.max_points for each in graded if each.points is not None]
    bins = Counter(min(int(share * _BINS + 1e-9), _BINS - 1) for share in shares)
    outcomes: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    notes: dict[str, list[Person]] = defaultdict(list)
    for each in graded:
        for item in each.items:
            if item.result:
                outcomes[item.result.exercise, item.result.task][_outcome(item)] += 1
        for note in each.notes:
            notes[note].append(each.person)
    return _PAGES.get_template("report.html").render(
        assignment=assignment,
        standings=standings,
        graded=len(graded),
        states=Counter(each.status for each in standings),
        median=statistics.median(shares) if shares else None,
        final=len(shares),
        bins=[bins[tenth] for tenth in range(_BINS)],
        tasks=[
            TaskRow(*task, n["passed"], n.total() - n["passed"] - n["todo"], n["todo"])
            for task, n in outcomes.items()
        ],
        concerns=whom_to_help(graded),
        low_share=LOW_SHARE,
        absent=[each.person for each in standings if each.state == "not_submitted"],
        mistakes=common_mistakes(graded),
        held=[each for each in standings if each.doubts or each.state == "could_not_grade"],
        waiting=[each.person for each in standings if each.state == "waiting" and not each.doubts],
        unmarked=[each.person for each in standings if each.unmarked],
        unexplained=[each.person for each in graded if any(i.lacks_a_reason for i in each.items)],
        unmatched=unmatched,
        notes=notes,
    )
