"""What Canvas, Moodle and a hub really do with our files, and with nbgrader's settings."""

import io
import json
import stat
import zipfile

import pytest

from support import HALF_RIGHT, gradebook, run, write
from term import RIGHT, Term, zipped

pytestmark = pytest.mark.slow

LATE = "due = 2027-03-01T12:00:00+01:00\n[late]\npercent_per_day = 10\n"
CANVAS = (
    'Student,ID,SIS Login ID,Section,{}\n  Points Possible,,,,{}\n"Lee, Sam",11,s+l@x.org,A,{}\n'
)
MOODLE = """\
Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,Last modified (submission)
Participant 1,On Time,Submitted for grading,{},12.00,Yes,"Monday, 1 March 2027, 11:30 AM"
Participant 2,Two Days,Submitted for grading - 1 day late,{},12.00,Yes,"Tuesday, 2 March 2027, 1:00 PM"
Participant 3,A Draft,Draft (not submitted),,12.00,Yes,"Monday, 1 March 2027, 9:00 AM"
Participant 4,Is Locked,Submitted for grading,,12.00,No,"Monday, 1 March 2027, 9:00 AM"
"""  # noqa: E501
# Headings, the word for a participant, a name, a status, "yes" and a time.
TRANSLATED = {
    "de": (
        "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,"
        "Bewertung kann geändert werden,Zuletzt geändert (Abgabe)",
        *("Teilnehmer/in", "Zoë Müller", "Zur Bewertung abgegeben - 23 Stunden zu spät", "Ja"),
        "Dienstag, 2. März 2027, 11:00",
    ),
    "fr": (
        "Identifiant,Nom complet,Adresse de courriel,Statut,Note,Note maximale,"
        "La note peut être modifiée,Dernière modification (travail remis)",
        *("Participant ", "Léa Roux", "Remis pour évaluation - 23 heures en retard", "Oui"),
        "mardi 2 mars 2027, 11:00",
    ),
    "es": (
        "Identificador,Nombre completo,Dirección de correo,Estado,Calificación,"
        "Calificación máxima,La calificación puede ser cambiada,Última modificación (entrega)",
        *("Participante", "Ana Peña", "Enviado para calificar - 23 horas después", "Sí"),
        "martes, 2 de marzo de 2027, 11:00",
    ),
    "it": (
        "Identificativo,Nome completo,Indirizzo email,Stato,Valutazione,Voto massimo,"
        "La valutazione può essere modificata,Ultima modifica (consegna)",
        *("Partecipante ", "Ugo Neri", "Consegnato per la valutazione - 23 ore in ritardo", "Sì"),
        "martedì, 2 marzo 2027, 11:00",
    ),
    "pt": (
        "Identificador,Nome completo,Endereço de email,Status,Nota,Nota máxima,"
        "Nota pode ser alterada,Última modificação (envio)",
        *("Participante ", "Rui Sá", "Enviado para avaliação - 23 horas atrasado", "Sim"),
        "terça-feira, 2 março 2027, 11:00",
    ),
    "ja": (
        "ID,フルネーム,メールアドレス,ステータス,評点,最大評点,評点は変更可能,最終更新日時 (提出)",
        *("参加者 ", "山田 花子", "評定のために提出済み - 23 時間 遅く提出", "Yes"),
        "2027年 03月 2日(火曜日) 11:00",
    ),
}


def test_a_canvas_sheet_gets_only_the_column_that_was_meant(term):
    term("roster", term.beside("roster.csv", CANVAS.format("Quiz (7)", 5, 4)))
    assert "late" in term.grade({"leesam_late_11_501_pr_auc.py": RIGHT})
    assert term.scores() == {"s_l@x.org": 10}
    said, sheet = term.fill(CANVAS.format("Midterm exam (7)", 12, ""), status=2)
    assert "Midterm exam" in said and "--column" in said and sheet is None
    _, sheet = term.fill(CANVAS.format("Quiz (7),hw (8),Final Score", "5,12,", "4,,80"))
    assert sheet == CANVAS.format("hw (8)", 12, 10)


def test_canvas_feedback_is_the_kind_of_file_that_its_name_will_promise(term):
    term.grade(
        {
            "ada_1_501_answers.zip": zipped({"pr_auc.py": HALF_RIGHT}),
            "bob_2_502_pr_auc.py": HALF_RIGHT,
            "eve_3_503_hw.ipynb": term.notebook(""),
            "eve_3_504_pr_auc.py": HALF_RIGHT,
        }
    )
    files = term.feedback()
    with zipfile.ZipFile(io.BytesIO(files["feedback_1_501_answers.zip"])) as archive:
        assert b"plain mean" in archive.read("feedback.html")
    lines = files["feedback_2_502_pr_auc.py"].decode().splitlines()
    assert all(line.startswith("#") for line in filter(None, lines)) and "5 / 12" in str(lines)
    assert "5 / 12" in json.loads(files["feedback_3_503_hw.ipynb"])["cells"][0]["source"]


def test_moodles_worksheet_gives_lateness_drafts_and_locks(term):
    term.configure(LATE)
    term("roster", term.beside("roster.csv", MOODLE.format("", "")))
    names = enumerate(["On Time", "Two Days", "A Draft", "Is Locked"], 1)
    term.grade({f"{name}_{n}_assignsubmission_file/pr_auc.py": RIGHT for n, name in names})
    said, sheet = term.fill(MOODLE.format("", ""))
    assert sheet == MOODLE.format(10, 8)
    assert "A Draft is a draft" in said and "Is Locked: Moodle has locked" in said
    assert sorted(map(str, term.scores().values())) == ["10.0", "10.0", "8.0", "needs a person"]
    assert b"8 / 12" in term.feedback()["Two Days_2_assignsubmission_file_feedback.html"]


def test_a_penalty_or_none_stands_only_where_moodles_row_agrees(term):
    late, early = "Thursday, 4 March 2027, 2:00 PM", "Monday, 1 March 2027, 11:00 AM"
    submitted = "Submitted for grading"
    rows = {
        "Agrees": (f"{submitted} - 3 days 2 hours late", late, 6),
        "Override": (submitted, late, "needs a person"),
        "Reopened": ("Reopened", late, "needs a person"),
        "Zone": (f"{submitted} - 2 days 20 hours late", late, "needs a person"),
        "Earlier": (f"{submitted} - 5 hours late", early, "needs a person"),
        "Extended": (f"{submitted} - Extension granted until: 9 March 2027", late, 10),
        "Punctual": (submitted, early, 10),
    }
    term.configure("extensions = { Extended_6 = 8 }\n" + LATE)
    term.grade(
        {f"{who}_{n}_assignsubmission_file/pr_auc.py": RIGHT for n, who in enumerate(rows, 1)}
    )
    assert set(term.scores().values()) == {"needs a person"}, "until the worksheet is read"
    sheet = MOODLE.splitlines(keepends=True)[0]
    for n, (who, (status, time, _)) in enumerate(rows.items(), 1):
        sheet += f'Participant {n},{who},{status},,12.00,Yes,"{time}"\n'
    term.fill(sheet)
    assert term.scores() == {f"{who}_{n}": row[2] for n, (who, row) in enumerate(rows.items(), 1)}


@pytest.mark.parametrize("language", TRANSLATED)
def test_a_translated_worksheet_is_a_roster_and_a_sheet(term, language):
    headings, word, name, status, yes, time = TRANSLATED[language]
    sheet = f'{headings}\n{word}57,{name},a@x.org,{status},{{}},"12,00",{yes},"{time}"\n'
    term.configure(LATE)
    term("roster", term.beside("roster.csv", sheet.format("")))
    term.grade({f"{name}_57_assignsubmission_file/pr_auc.py": RIGHT})
    assert term.fill(sheet.format(""))[1] == sheet.format(9)
    (row,) = term.rows().values()
    assert f"{row['first_name']} {row['last_name']}" == name


def test_a_groups_feedback_goes_to_its_members_and_not_to_whoever_has_its_number(term):
    sheet = "Identifier,Full name,Group,Grade,Maximum Grade\n"
    sheet += "Participant 5,Not In It,Team A,,12\nParticipant 8,Bo Li,Team B,,12\n"
    sheet += "Participant 9,Cy Wu,Team B,,12\n"
    term.grade({"Team B_5_assignsubmission_file/pr_auc.py": RIGHT})
    assert not [name for name in term.feedback() if "_5_" in name]
    term.fill(sheet)
    assert [name.split("_")[1] for name in term.feedback()] == ["8", "9"]


SITE = """
from nbgrader.exchange.default import ExchangeCollect
from nbgrader.plugins import LateSubmissionPlugin

class HubCollect(ExchangeCollect):
    def start(self):
        print("collected by the hub")

class OnePoint(LateSubmissionPlugin):
    def late_submission_penalty(self, student_id, score, total_seconds_late):
        return 1

c.ExchangeFactory.collect = HubCollect
c.AssignLatePenalties.plugin_class = OnePoint
c.CourseDirectory.groupshared = True
c.Exchange.timezone = "Europe/Berlin"
"""


def test_a_hubs_settings_are_followed(tmp_path, monkeypatch):
    site = write(tmp_path / "site", {"nbgrader_config.py": SITE})
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", str(site))
    term = Term(tmp_path / "course")
    term.configure("due = 2027-03-01T12:00:00+01:00\n")
    assert not (term.folder / "exchange").exists()
    assert "collected by the hub" in run("nbgrader", "collect", "hw", cwd=term.folder)
    for student, time in {"early": "11:30", "late": "12:30"}.items():
        stamp = f"2027-03-01 {time}:00.000000 CET"
        term.hand_in(student, {"pr_auc.py": RIGHT, "timestamp.txt": stamp})
    term.grade()
    assert term.scores() == {"early": 10, "late": 9}
    with gradebook(term.folder) as book:
        assert book.find_submission("hw", "early").total_seconds_late == 0
    for path in ("gradebook.db", ".baserate/secret", "autograded/late/hw/hw.ipynb"):
        assert (term.folder / path).stat().st_mode & stat.S_IWGRP
    assert not (term.folder / ".baserate").stat().st_mode & stat.S_IRWXO


def test_a_translated_worksheet_for_blind_marking_has_no_names(term):
    sheet = 'ID,Status,Bewertung,Bestwertung\nTeilnehmer/in57,Abgegeben,{},"12,00"\n'
    term("roster", term.beside("roster.csv", sheet.format("")))
    term.grade({"Teilnehmerin_57_assignsubmission_file/pr_auc.py": RIGHT})
    assert term.fill(sheet.format(""))[1] == sheet.format(10)
    assert list(term.scores().values()) == [10]
