import pytest

from baserate.errors import UserError
from baserate.lms.tables import csv_text, read_table


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
@pytest.mark.parametrize("top", ["", "\ufeff", "sep=|\n", "Grades, autumn; 2026\n\nName||\n"])
def test_only_the_written_cells_change(saved, top, delimiter, end):
    def sheet(text):
        text = f' NAME |Note|"grade"\n{text}'
        return (top + text).replace("|", delimiter).replace("\n", end).encode()

    table = read_table(saved(sheet('"Ada"|"a|""b""\nc"|\n||\nBob')), ["Name", "Grade"])
    assert [row[table.column("Name")] for row in table.rows] == ["Ada", "Bob"]
    for row in table.rows:
        table.write_number(row, table.column("Grade"), "7.5")
    assert table.content() == sheet('"Ada"|"a|""b""\nc"|7.5\n||\nBob||7.5')


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id\nJosé".encode("cp1252"), "CSV UTF-8"),
        ("id\nAda".encode("utf-16"), "CSV UTF-8"),
        ("id\nAda".encode("utf-16-le"), "CSV UTF-8"),
        (b"PK\x03\x04", "workbook"),
        (b"\n", "empty"),
        (b'id,name\nada,"Ada\nbob,Bob\n', "line 2: a quote"),
    ],
)
def test_unreadable_files_name_the_cause(saved, content, message):
    with pytest.raises(UserError, match=message):
        read_table(saved(content), ["id"])


def test_exports_keep_text_as_text_and_numbers_as_numbers():
    rows = [["=1+1", "+x", "-x", "@x", 'a,"b"'], [None, -1.5, 3.0, 0.1 + 0.2, 0]]
    assert csv_text(rows) == "'=1+1,'+x,'-x,'@x," + '"a,""b"""\r\n,-1.5,3,0.3,0\r\n'
