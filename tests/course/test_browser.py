"""An instructor's and a learner's week in JupyterLab, in a real browser."""

import os
import re
import shutil

from playwright.sync_api import expect, sync_playwright

from lab import CHROMIUM, MARKS, QUIET, jupyterlab, look, menu, tab
from support import HALF_RIGHT, gradebook, make_course, run, stub, write
from term import RIGHT

pytestmark = MARKS
ANSWER = "Prevalence fell. <script>document.title = 'hacked'</script>"


def press(formgrader, column, row="", fails_with=None):
    """Press one of Formgrader's buttons, and dismiss its report."""
    formgrader.locator("tr", has_text=row).locator(f"td.{column} a").first.click()
    dialog = formgrader.locator("#error-modal" if fails_with else "#success-modal")
    expect(dialog).to_contain_text(fails_with or "Success")
    dialog.get_by_role("button", name="Close").last.click()
    expect(formgrader.locator(".modal-backdrop")).to_have_count(0)


def learner_works(page, folder):
    menu(page, "Nbgrader", "Assignment List")
    page.get_by_role("button", name="Fetch", exact=True).click()
    page.locator("#fetched_assignments_list").get_by_text("hw", exact=True).first.click()
    page.locator("#fetched_assignments_list").get_by_text("hw", exact=True).last.click()
    notebook = page.locator(".jp-NotebookPanel")
    page.get_by_text("| Idle").wait_for()
    menu(page, "Run", "Run All Cells")
    expect(notebook.locator(".jp-OutputArea", has_text="is waiting for").last).to_be_attached()
    look(page, "lesson-to-do")

    page.locator(".jp-DirListing-itemText").get_by_text("hw", exact=True).dblclick()
    notebook.locator(".jp-CodeCell .cm-content", has_text="%check pr_auc chance_level").click()
    page.keyboard.press("Escape")
    page.keyboard.press("a")
    for code, verdict in [(RIGHT, "passed"), (HALF_RIGHT, "wrong")]:
        notebook.locator(".jp-CodeCell .cm-content").nth(1).click()
        page.keyboard.press("Control+a")
        page.keyboard.insert_text(code)
        menu(page, "Run", "Run All Cells")
        expect(notebook.get_by_text(f"average_precision: {verdict}")).to_be_attached()
        expect(notebook.locator(".jp-OutputArea img")).to_have_count(int(verdict == "passed"))
    expect(notebook.get_by_text("2 of 3 tasks pass the visible checks")).to_be_attached()
    answer = notebook.locator(".jp-MarkdownCell").last
    answer.locator(".jp-RenderedMarkdown").dblclick()
    answer.locator(".cm-content").click()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(ANSWER)
    with page.expect_response(
        lambda response: response.request.method == "PUT" and "hw.ipynb" in response.url
    ):
        page.keyboard.press("Control+s")
    notebook.get_by_text("average_precision: wrong").scroll_into_view_if_needed()
    look(page, "lesson-wrong")
    if os.environ.get("SCREENSHOTS"):
        page.set_viewport_size({"width": 800, "height": 900})
        page.emulate_media(color_scheme="dark")
        notebook.get_by_text("average_precision: wrong").scroll_into_view_if_needed()
        look(page, "lesson-dark-and-narrow")
        notebook.get_by_text("2 of 3 tasks pass the visible checks").scroll_into_view_if_needed()
        look(page, "lesson-score")
        page.set_viewport_size({"width": 1500, "height": 1000})

    tab(page, "Assignments")
    page.locator("#fetched_assignments_list").get_by_role("button", name="Validate").click()
    expect(page.locator(".jp-Dialog")).to_contain_text("plain mean")
    look(page, "validate")
    page.locator(".jp-Dialog").get_by_role("button", name="OK").click()

    write(folder, {"pr_auc.py": RIGHT})
    page.locator("#fetched_assignments_list").get_by_role("button", name="Validate").click()
    expect(page.locator(".jp-Dialog")).to_contain_text("Success")
    page.locator(".jp-Dialog").get_by_role("button", name="OK").click()
    write(folder, {"pr_auc.py": stub("pr_auc")})
    (folder / "hw.ipynb").rename(folder / "mine.ipynb")
    page.get_by_role("button", name="Submit", exact=True).click()
    page.get_by_role("button", name="Fetch Feedback").wait_for()


def instructor_marks(page, formgrader):
    press(formgrader, "collect")
    formgrader.locator("td.num-submissions a").click()
    press(formgrader, "autograde")
    expect(formgrader.locator("td.status")).to_contain_text("needs manual grading")
    look(page, "submissions")
    formgrader.get_by_role("link", name="Manual Grading", exact=True).click()
    formgrader.locator("td.name a", has_text="hw").click()
    formgrader.get_by_text("Notebook ID").wait_for()
    formgrader.locator("td.name a", has_text="hw").click()
    formgrader.get_by_text("Submission #1").click()
    task = formgrader.locator(".cell", has_text="average_precision: wrong")
    expect(task).to_contain_text("plain mean")
    expect(task).to_contain_text("np.mean(precision)")
    expect(formgrader.get_by_text(ANSWER)).to_be_visible()
    expect(formgrader.locator("input#pr_auc-average_precision")).to_have_attribute(
        "placeholder", "0"
    )
    for field, text in {
        "written-answer": "1.5",
        "written-answer-comment": "Say what to compare.",
        "average_precision": "1",
        "average_precision-comment": "The curve is *right*.",
    }.items():
        formgrader.locator(f"#pr_auc-{field}").fill(text)
        with page.expect_response(
            lambda response: response.request.method == "PUT" and "formgrader" in response.url
        ):
            formgrader.locator(f"#pr_auc-{field}").blur()
    look(page, "marking")


def test_a_week_in_jupyterlab(tmp_path):
    course = make_course(tmp_path / "course")
    home = shutil.copytree(course / "for_students", tmp_path / "home")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM or "chromium", args=QUIET)
        with jupyterlab(course, browser) as teacher, jupyterlab(home, browser) as learner:
            menu(teacher, "Nbgrader", "Formgrader")
            formgrader = teacher.frame_locator("iframe")
            press(formgrader, "assign")
            press(formgrader, "release")
            look(teacher, "assignments")
            learner_works(learner, home / "hw")
            instructor_marks(teacher, formgrader)
            frame = teacher.frames[-1]
            frame.goto(frame.url.split("/formgrader")[0] + "/formgrader/manage_assignments")
            press(formgrader, "generate-feedback")
            press(formgrader, "release-feedback")

            learner.get_by_role("button", name="Fetch Feedback").click()
            learner.get_by_text("(view feedback)").click()
            learner.locator(".jp-DirListing-itemText").get_by_text("mine.html").dblclick()
            feedback = learner.frame_locator(".jp-HTMLViewer iframe").locator("body")
            for text in ("7.5 / 12", "plain mean", ANSWER, "what to compare.", "curve is right."):
                expect(feedback).to_contain_text(text)
            look(learner, "feedback")

        run("baserate", "course", "report", "hw", cwd=course)
        report = browser.new_page()
        report.goto((course / "out/hw-report.html").as_uri())
        expect(report.locator(".card.bad")).to_contain_text("plain mean")
    with gradebook(course) as book:
        assert [submission.score for submission in book.assignment_submissions("hw")] == [7.5]


def buttons_fail_with_their_cause(page, formgrader, term):
    exchange = term.folder / "exchange"
    page.goto(formgrader)
    press(page, "release")
    # Without the exchange, Formgrader does not offer the buttons that need it.
    away = exchange.rename(term.folder / "away")
    page.reload()
    expect(page.locator("td.assign a")).to_be_visible()
    expect(page.locator("td.release a, td.collect a")).to_have_count(0)
    press(page, "release-feedback", fails_with="exchange")
    away.rename(exchange)
    source = term.folder / "source/hw/hw.ipynb"
    whole = source.read_text()
    source.write_text(whole[:99])
    press(page, "assign", fails_with="JSON")
    source.write_text(whole)

    settings = (term.folder / "baserate.toml").read_text()
    write(term.folder, {"baserate.toml": f"{settings}typo = 1"})
    page.goto(f"{formgrader}/manage_submissions/hw")
    expect(page.locator("td.timestamp").first).to_contain_text("typo")
    write(term.folder, {"baserate.toml": settings})


def test_formgrader_keeps_its_due_date_shows_penalties_and_keeps_names_as_text(term):
    name = "<script>document.title = 'hacked'</script>"
    settings = "due = 2027-03-01T00:00:00Z\n[late]\npercent_per_day = 10\n"
    term.configure(settings)
    term("roster", term.beside("roster.csv", f"id,first_name,last_name\nada,{name},L\n"))
    answer = "**Rare**, as $p^2$ shows. <img src=x onerror=\"document.title = 'hacked'\">"
    files = {"pr_auc.py": RIGHT, "hw.ipynb": term.notebook(answer)}
    term.hand_in("ada", files | {"timestamp.txt": "2027-03-03 12:00:00 UTC"})
    assert "7 / 12" in term.grade()
    write(term.folder / "submitted/held/hw", {"answers.pdf": "%PDF"})
    write(term.folder / "submitted/huge/hw", {"pr_auc.py": "#" * 2**21})
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM or "chromium", args=QUIET)
        with jupyterlab(term.folder, browser) as page:
            formgrader = page.url.split("/lab")[0] + "/formgrader"
            page.goto(formgrader)
            page.locator("td.edit a").click()
            page.locator("input.modal-duedate").fill("2027-03-03T00:00")
            page.locator("input.modal-timezone").fill("+0000")
            page.get_by_role("button", name="Save").click()
            expect(page.locator("td.duedate")).to_contain_text("2027-03-03")
            term.configure(settings)

            page.goto(f"{formgrader}/manage_submissions/hw")
            ada, held, huge = (page.locator("tr", has_text=who) for who in ("ada", "held", "huge"))
            expect(ada).to_contain_text(re.compile(r"\(late: -1\).*9 / 12", re.DOTALL))
            press(page, "autograde", "held")
            expect(held).to_contain_text(re.compile("answers.pdf.*needs manual grading", re.DOTALL))
            expect(huge).to_contain_text("needs autograding")
            press(page, "autograde", "huge", fails_with="1 MB")
            press(page, "generate-feedback", "held", fails_with="gets no feedback yet")
            look(page, "late")
            for path in ("manage_students", "manage_students/ada", "gradebook/hw/hw"):
                page.goto(f"{formgrader}/{path}")
                expect(page.locator("tbody")).to_contain_text("9 / 12")
            buttons_fail_with_their_cause(page, formgrader, term)
            titles = [page.title()]
            with gradebook(term.folder) as book:
                submission = book.find_submission_notebook("hw", "hw", "ada").id
            for path in ("manage_students/ada", "gradebook/hw/hw", f"submissions/{submission}"):
                page.goto(f"{formgrader}/{path}", wait_until="networkidle")
                titles.append(page.title())
            expect(page.locator("strong", has_text="Rare")).to_be_visible()
            look(page, "written-answer")
            assert "hacked" not in titles and name in page.locator("a.name-shown").text_content()
