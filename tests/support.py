"""Running the product as its users do."""

import json
import os
import re
import subprocess
import sys
import textwrap
from pathlib import Path

from baserate.authoring.mistakes import read_mistakes
from baserate.exercise.built import read_built
from baserate.exercise.catalog import exercises_for

ROOT = Path(__file__).resolve().parents[1]
SOLUTIONS = ROOT / "solutions"
EXERCISES = {exercise.name: exercise for exercise in exercises_for([SOLUTIONS])}


def run(*command, cwd=None, status=0, env=None, **options):
    """Run a Python module as a command, and return all that it printed."""
    done = subprocess.run(
        [sys.executable, "-P", "-m", *map(str, command)],
        cwd=cwd,
        env=os.environ | (env or {}),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=400,
        **options,
    )
    assert done.returncode == status, done.stdout
    return done.stdout


def reference(name):
    return EXERCISES[name].reference.read_text()


def stub(name):
    return read_built(EXERCISES[name]).stub


def edited(name, old, new):
    assert old in reference(name)
    return reference(name).replace(old, new)


def mistaken(name, task, mistake):
    """The reference with the first known mistake of that name."""
    known = read_mistakes(EXERCISES[name])
    return next(m for m in known if (m.task, m.name) == (task, mistake)).apply(reference(name))


def starting_with(name, task, code, module=None):
    """The reference, or `module`, with `code` as the first lines of a function or method."""
    module = module or reference(name)
    marker = re.compile(r"( +)# BEGIN SOLUTION\n").search(module, module.index(f"def {task}("))
    body = textwrap.indent(code.strip(), marker[1])
    return f"{module[: marker.end()]}{body}\n{module[marker.end() :]}"


def chance_level_after(code):
    """A right pr_auc.py, but that its first task runs `code` first."""
    return starting_with("pr_auc", "chance_level", code)


HALF_RIGHT = edited("pr_auc", "np.sum(precision * gained)", "np.mean(precision)")


def write(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def grade(path, *options, status=0, **run_options):
    """`baserate grade`: each student's entry in the JSON."""
    output = path.parent / f"{path.name}.json"
    run("baserate", "grade", path, "--json", output, *options, status=status, **run_options)
    return {entry["student"]: entry for entry in json.loads(output.read_text())["submissions"]}


def grade_class(folder, students, *options, **run_options):
    """Grade `students`, each a dict from a module's name to its code."""
    for student, modules in students.items():
        write(folder / student, {f"{name}.py": code for name, code in modules.items()})
    return grade(folder, *options, **run_options)


def put_answers(workspace, modules):
    for name, code in modules.items():
        folder = f"exercises/{EXERCISES[name].folder.name}" if name in EXERCISES else "."
        write(workspace / folder, {f"{name}.py": code})
    return workspace


def losses(entry, modules):
    """The points that each task of these modules lost, where it lost any."""
    tasks = [task for task in entry["tasks"] if task["exercise"] in modules]
    lost = {task["task"]: round(task["max_points"] - task["points"], 4) for task in tasks}
    return {task: points for task, points in lost.items() if points}


def broken_rules(task):
    return [rule["rule"] for rule in task["rules"] if rule["outcome"] == "broken"]


def tasks_of(entry):
    return {task["task"]: task for task in entry["tasks"]}


def make_course(folder, settings='[assignments.hw]\nexercises = ["pr_auc"]\n'):
    write(folder, {"baserate.toml": f"version = 1\nsolutions = '{SOLUTIONS}'\n{settings}"})
    run("baserate", "course", "init", folder)
    return folder


def with_answer(notebook_text, answer):
    assert "YOUR ANSWER HERE" in notebook_text
    return notebook_text.replace("YOUR ANSWER HERE", json.dumps(answer)[1:-1], 1)


def gradebook(course):
    from nbgrader.api import Gradebook

    return Gradebook(f"sqlite:///{course / 'gradebook.db'}", course.name)


def auto_scores(course, assignment="hw"):
    """What nbgrader's gradebook holds, by student and cell."""
    with gradebook(course) as book:
        return {
            submission.student_id: {
                grade.name: grade.auto_score
                for notebook in submission.notebooks
                for grade in notebook.grades
            }
            for submission in book.assignment_submissions(assignment)
        }


def mark(course, student, cell, score, comment=None, extra_credit=None):
    """Mark by hand, as Formgrader does."""
    with gradebook(course) as book:
        grade = book.find_grade(cell, "hw", "hw", student)
        grade.manual_score, grade.extra_credit, grade.needs_manual_grade = (
            score,
            extra_credit,
            False,
        )
        if comment:
            book.find_comment(cell, "hw", "hw", student).manual_comment = comment
        book.db.commit()
