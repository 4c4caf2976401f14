"""The class report and the feedback. Set SCREENSHOTS to a folder to keep pictures and PDFs."""

import html
import os
import re
import shutil
from datetime import timedelta

import pytest
from nbconvert import HTMLExporter
from playwright.sync_api import sync_playwright

from baserate.course.folders import Course
from baserate.course.standings import read_standings
from baserate.explanation import Example, Explanation, Place
from baserate.lms.roster import Person
from baserate.pages.anonymous import anonymous_example
from baserate.pages.html import class_report, feedback_page, feedback_text
from baserate.results import TaskResult
from baserate.standing.standing import Item, Standing
from support import HALF_RIGHT, gradebook, mark, stub
from term import RIGHT, WRITTEN, zipped

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
LONG, TASK = "Wolfeschlegelsteinhausen" * 4 + "bergerdor", "pr_auc-average_precision"
ROSTER = f"""id,First name,Last name
ada,Ada,{LONG}
kim1,Kim,Lee
kim2,Kim,Lee
eve,\u202eEve,Adams
gone,Noa,כהן
broken,Bo,Berg
{"x" * 60},Xavier,Long
"""
TERMS = """due = 2021-03-01T17:00:00+01:00
extensions = { ada = 1, eve = 3 }
late = { percent_per_day = 10 }
"""
REASON = (
    "**Nearly**: use $\\sum_k P_k \\Delta R_k$. <script>x</script> ![](https://a.invalid/a.png)"
)
ODD = RIGHT + "\ndef chance_level(y_true):  # by Kim Lee\n    return len(y_true) ** 0.5 + 7\n"


def words(page):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", page.split("</style>")[-1])).split())


def open_in_formgrader(term, student):
    """Draw the marking page with the course's preprocessors. test_browser.py types into it."""
    with gradebook(term.folder) as book:
        submission = book.find_submission_notebook("hw", "hw", student).id
    about = {"submission_id": submission, "assignment_id": "hw", "notebook_id": "hw"}
    notebook = term.folder / "autograded" / student / "hw/hw.ipynb"
    HTMLExporter(config=Course.open(term.folder).config).from_filename(notebook, about)


@pytest.fixture(scope="module")
def marked(handed_out, tmp_path_factory):
    term = handed_out.copy(tmp_path_factory.mktemp("pages") / "course")
    term("roster", term.beside("roster.csv", ROSTER))
    term.configure(TERMS)
    late = {"timestamp.txt": "2021-03-03 20:30:00 UTC", "hw.ipynb": term.notebook("It *fell*.")}
    term.hand_in("ada", {"pr_auc.py": HALF_RIGHT, **late})
    term.hand_in("eve", {"pr_auc.py": RIGHT, **late})
    term.hand_in("kim1", {"pr_auc.py": ODD})
    term.hand_in("kim2", {"pr_auc.py": ODD})
    term.hand_in("broken", {"pr_auc.py": "def chance_level(:"})
    term.hand_in("x" * 60, {"pr_auc.py": stub("pr_auc")})
    term.grade()
    open_in_formgrader(term, "ada")
    mark(term.folder, "ada", TASK, 2)
    mark(term.folder, "ada", WRITTEN, 2, "$$" + " + ".join("abcdefghijklmnopqrst") + "$$", 1)
    with gradebook(term.folder) as book:
        submission = book.find_submission("hw", "ada")
        submission.extension = timedelta(hours=2)
        (comment,) = (each for each in submission.notebooks[0].comments if each.name == TASK)
        comment.manual_comment = REASON
        book.db.commit()
    term("report", "hw")
    term.report = (term.folder / "out/hw-report.html").read_text()
    term.pages = {name: page.decode() for name, page in term.feedback().items()}
    return term


def test_feedback_explains_every_point(marked):
    page, ada = marked.pages["ada.html"], read_standings(Course.open(marked.folder), "hw")[0]
    for text in words(page), feedback_text("hw", ada):
        for fact in (
            "hw: 8 / 12",
            "Due: Mon 1 Mar 2021, 17:00 UTC+01:00",
            "1 day and 2 hours, until Tue 2 Mar 2021, 19:00",
            "Wed 3 Mar 2021, 21:30 UTC+01:00, which is 1 day, 2 hours and 30 minutes late",
            "costs 10% of your score. For 2 days that is 20% of 10 points, or 2 points",
            "1 point of extra credit, on top of 2",
            "The checks gave 0 points. Your instructor changed that to 2",
            "Nearly",
        ):
            assert fact in text
    assert "<strong>Nearly</strong>" in page and "<msub>" in page
    assert "<script" not in page and "a.invalid" not in page
    assert "within your extension" in marked.pages["eve.html"]


def test_a_reason_outlasts_its_task_being_dropped_and_restored(marked, tmp_path):
    term = marked.copy(tmp_path / "course")
    term.configure('drop = ["average_precision"]\n' + TERMS)
    term.configure(TERMS)
    term.grade()
    open_in_formgrader(term, "ada")
    term("settle", "hw", "ada")
    assert b"<strong>Nearly</strong>" in term.feedback()["ada.html"]


def test_notes_on_the_download_do_not_reach_the_student(term):
    files = zipped({"pr_auc.py": RIGHT, "old/pr_auc.py": HALF_RIGHT, "more.7z": "x"})
    said = term.grade({"ada_LATE_1_501_work.zip": files, "ada_LATE_1_502_a.txt": "x"})
    (ada,) = read_standings(Course.open(term.folder), "hw")
    text = feedback_text("hw", ada)
    assert "The LMS marks this late" in said and "LMS" not in text
    assert "more.7z was not opened" in text and "is also in" in text


def test_the_report_leads_with_whom_to_help(marked):
    helped, rest = words(marked.report).split("Whom to help")[1].split("Grading to finish", 1)
    order = [
        "Handed in nothing",
        "( gone )",
        "( broken )",
        "cannot run",
        "SyntaxError",
        "x" * 60,
    ]
    assert sorted(order, key=helped.index) == order and "( eve )" not in helped
    assert "Not written" in helped.partition("x" * 60)[2]
    assert "Written answers to mark: Eve Adams ( eve )" in rest
    assert "2 of 6" in rest and "Kim Lee ( kim1 )" in rest and "Kim Lee ( kim2 )" in rest
    examples = words(" ".join(re.findall("<figure>.*?</figure>", marked.report, re.S)))
    assert "** 0.5 + 7" in examples and "plain mean" in examples and "Kim" not in examples


def test_failures_are_grouped_by_mistake_or_symptom_and_not_by_their_words():
    def student(name, *failures):
        results = [
            TaskResult("e", task, "failed", 9, 10, Explanation(**more)) for task, more in failures
        ]
        items = [Item(each.task, "", 9, 10, result=each) for each in results]
        return Standing(Person(name), "graded", 10 * len(items), items)

    def named(variable):
        return {"mistake": "ties", "diagnosis": f"Look at `{variable}`."}

    report = class_report(
        "hw",
        [
            student("s1", ("f", named("a<b")), ("g", named("c"))),
            student("s2", ("f", named("d")), ("g", {"symptom": "1", "diagnosis": "Point 2."})),
            student("s3", ("g", {"symptom": "1", "findings": ["other words"]})),
            student("s4", ("g", {"symptom": "2"})),
        ],
        [],
    )
    assert re.findall(r"(\w) in e (\d) of 4", words(report)) == [("f", "2"), ("g", "1"), ("g", "2")]
    assert "s1 18 / 20 Wrong: f and g . The same mistake in f and g" in words(report)
    assert report.count("card help") == 1 and "<code>a&lt;b</code>" in report


def test_an_example_holds_no_file_name_comment_or_name():
    code = "def f(y):  # with Grace\n maxPlanck = max(y)\n print('Grace helped')\n 'grace'"
    place = Place("Grace and I (2).py", 3, "y[planck_n]  # Grace's")
    shown = Example("f([1])", "raised", "IndexError", [place], ["mp1858"])
    diagnosis = "See `y[2]  # Grace` in grace.ipynb, cell 2."
    result = TaskResult("e", "f", "failed", 0, 1, Explanation(example=shown, diagnosis=diagnosis))
    example = anonymous_example(Person("mp1858", "Max", "Planck"), result, code)
    assert not re.search("grace|planck|1858|ipynb", str(example), re.I)
    assert "max(y)" in example.code and "`y[2]`" in example.diagnosis
    assert example.message.startswith("f([1])\nraised IndexError\nthe file, line 3: y[")


def test_a_long_id_does_not_widen_the_terminal_table(marked):
    table = marked("status", "hw").split("\n\n")[0].splitlines()
    assert "x" * 60 in table and max(len(line) for line in table if "xx" not in line) < 50


@pytest.mark.skipif(not CHROMIUM and not os.environ.get("CI"), reason="needs Chromium")
def test_both_pages_fit_a_phone_follow_the_theme_and_print_whole(marked):
    folder = os.environ.get("SCREENSHOTS")
    background = "getComputedStyle(document.documentElement).backgroundColor"
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM or "chromium").new_page()
        for name, content in {
            "report": marked.report,
            "feedback": marked.pages["ada.html"],
        }.items():
            assert "\u202e" not in content
            page.set_content(content)
            page.emulate_media(media="print", color_scheme="dark")
            assert page.evaluate(background) == "rgb(255, 255, 255)"
            assert page.evaluate(
                "[...document.querySelectorAll('td')].every(e => e.checkVisibility())"
            )
            named = page.get_by_text("Who", exact=True).all()
            assert bool(named) == (name == "report") and not any(n.is_visible() for n in named)
            if folder:
                page.pdf(path=f"{folder}/{name}.pdf")
            page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
            for width, theme in [(390, "light"), (390, "dark"), (1100, "light"), (1100, "dark")]:
                page.set_viewport_size({"width": width, "height": 800})
                page.emulate_media(media="screen", color_scheme=theme)
                assert page.evaluate("document.documentElement.scrollWidth") <= width
                assert (page.evaluate(background) == "rgb(255, 255, 255)") == (theme == "light")
                if folder:
                    page.screenshot(path=f"{folder}/{name}-{width}-{theme}.png", full_page=True)


def test_the_figures_of_a_page_add_up():
    standing = Standing(Person("ada"), "graded", 36, [Item("all", "", 31.25, 36)], 3.125)
    assert re.search(r"31.25.*-3.13.*28.12", words(feedback_page("hw", standing)))


def test_the_report_counts_final_scores_marks_by_hand_and_those_still_in_the_course():
    def student(name, mark, written, has_left=False):
        wrong = TaskResult("pr_auc", "chance_level", "failed", 0, 5)
        items = [
            Item("task", "", mark or 0, 5, result=wrong, mark=mark),
            Item("why", "", written, 5),
        ]
        return Standing(Person(name), "graded", 10, items, has_left=has_left)

    standings = [student("ada", 5, 3), student("bob", None, None), student("gone", None, 0, True)]
    said = words(class_report("hw", standings, []))
    assert "80% median of 1 final" in said and "chance_level 50%" in said and "gone" not in said
