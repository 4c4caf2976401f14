"""What `%check` and `%pack` say while a learner edits a notebook in JupyterLab."""

import json
import zipfile

from playwright.sync_api import expect, sync_playwright

from lab import CHROMIUM, MARKS, QUIET, jupyterlab, look, menu, tab
from notebooks import code_cell
from support import write
from term import RIGHT

pytestmark = MARKS

CHECK = "%check pr_auc chance_level"
SHARE = "def chance_level(y):\n    return y.mean()"
HALF = "def chance_level(y):\n    return 0.5"
QUESTION = {"cell_type": "markdown", "metadata": {}, "source": "Why?", "id": "pr_auc-9"}
ANSWER = QUESTION | {"source": "An old answer.", "id": "pr_auc-written-answer"}


def is_a_save(response):
    return response.request.method == "PUT" and "/contents/" in response.url


class Notebook:
    def __init__(self, page):
        self.page = page

    def cell(self, text):
        return self.page.locator(".jp-Cell", has=self.page.locator(".cm-content", has_text=text))

    def type_over(self, text, new):
        self.cell(text).locator(".cm-content").click()
        self.page.keyboard.press("Control+a")
        self.page.keyboard.insert_text(new)

    def command(self, text, *keys):
        self.cell(text).locator(".cm-content").click()
        for key in ("Escape", *keys):
            self.page.keyboard.press(key)

    def run(self, text):
        """Gives the cell's output, once it has been run anew."""
        prompt = self.cell(text).locator(".jp-InputPrompt")
        before = prompt.text_content()
        self.command(text, "Control+Enter")
        expect(prompt).not_to_have_text(before)
        expect(prompt).not_to_have_text("[*]:")
        return self.cell(text).locator(".jp-OutputArea")


def test_edits_deletions_insertions_renaming_and_autosaves(term, tmp_path):
    home = (term.folder / "release/hw").rename(tmp_path / "home")
    sources = ["%load_ext baserate", HALF, CHECK, "%pack"]
    cells = [code_cell(s, id=f"c{n}", execution_count=None) for n, s in enumerate(sources)]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    saved = {"nbformat": 4, "nbformat_minor": 5, "metadata": kernel}
    write(home, {"hw.ipynb": json.dumps(saved | {"cells": [*cells, QUESTION, ANSWER]})})
    autosave = '{"autosave": false, "autosaveInterval": 1}'
    settings = {"@jupyterlab/docmanager-extension/plugin.jupyterlab-settings": autosave}
    write(tmp_path / "home-lab/settings", settings)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM or "chromium", args=QUIET)
        with jupyterlab(home, browser) as page:
            files, notebook = page.locator(".jp-DirListing-itemText"), Notebook(page)
            files.get_by_text("hw.ipynb").dblclick()
            page.get_by_text("| Idle").wait_for()
            notebook.run("%load_ext")
            notebook.run("def chance_level")

            # An edit counts once it is run, whether or not it was saved.
            notebook.type_over("def chance_level", SHARE)
            with page.expect_response(is_a_save):
                page.keyboard.press("Control+s")
            expect(notebook.run(CHECK)).to_contain_text("chance_level: wrong")
            notebook.run("def chance_level")
            expect(notebook.run(CHECK)).to_contain_text("chance_level: passed")

            # The kernel still holds what a deleted cell defined, and the saved work does not.
            notebook.command("def chance_level", "d", "d")
            expect(notebook.run(CHECK)).to_contain_text("chance_level: passed")
            expect(notebook.run("%pack")).to_contain_text("chance_level passes only in this kernel")
            look(page, "pack-only-in-the-kernel")

            # A cell that is inserted, and an autosave between running it and checking it.
            notebook.command(CHECK, "a", "Enter")
            page.keyboard.insert_text(HALF)
            notebook.run("def chance_level")
            with page.expect_response(is_a_save):
                menu(page, "Settings", "Autosave Documents")
            menu(page, "Settings", "Autosave Documents")
            expect(notebook.run(CHECK)).to_contain_text("chance_level: wrong")

            # A new name, and changes to the answer and to the module that are not saved.
            menu(page, "File", "Rename Notebook…")
            page.locator(".jp-Dialog input").fill("mine.ipynb")
            page.locator(".jp-Dialog").get_by_role("button", name="Rename").click()
            files.get_by_text("pr_auc.py").dblclick()
            page.locator(".jp-FileEditor .cm-content").click()
            page.keyboard.press("Control+a")
            page.keyboard.insert_text(RIGHT)
            tab(page, "mine.ipynb")
            page.get_by_text("An old answer.").last.dblclick()
            notebook.type_over("An old answer.", "A new answer.")
            packed = notebook.run("%pack")
            expect(packed).to_contain_text("Nothing is blank. Upload")
            expect(packed).to_contain_text("A new answer.")
            look(page, "pack")
    with zipfile.ZipFile(home / "home-answers.zip") as handed_in:
        assert b"A new answer." in handed_in.read("mine.ipynb")
        assert handed_in.read("pr_auc.py").decode() == RIGHT
