import stat
import struct
import zipfile

import pytest

from baserate.errors import UserError
from baserate.lms import archives, downloads
from baserate.lms.downloads import is_download, unpack


@pytest.fixture
def unpacked(tmp_path, zipped, saved):
    return lambda files: unpack(saved(zipped(files), "class.zip"), tmp_path / "out")


def contents(download):
    return {
        f"{upload.student}/{path.relative_to(upload.folder).as_posix()}": path.read_text()
        for upload in download.uploads
        for path in upload.folder.rglob("*")
        if path.is_file()
    }


SHAPES = {
    "lovelaceada_1234_5678_pr_auc.py": "lovelaceada_1234/pr_auc.py",
    "lovelaceada_LATE_1234_5678_PR_AUC (1).py": "lovelaceada_1234/PR_AUC (1).py",
    "lovelaceada_1234_5678_2026_10_a.py": "lovelaceada_1234/2026_10_a.py",
    "ada_b2_1234_5678_a.py": "ada_b2_1234/a.py",
    "team_1_1234_5678_a.py": "team_1_1234/a.py",
    "team_1_LATE_1234_5678_a.py": "team_1_1234/a.py",
    "LATE_anon_aB3x9_5678_a.py": "anon_aB3x9/a.py",
    "ada_1234_5678_..": "ada_1234/_",
    "Ada Lovelace_57_assignsubmission_file/src/a.py": "Ada_Lovelace_57/src/a.py",
    "Ada Lovelace_57_assignsubmission_file_/a.py": "Ada_Lovelace_57/a.py",
    "Ada Lovelace_57_assignsubmission_file_pr_auc.py": "Ada_Lovelace_57/pr_auc.py",
    "Ada Lovelace_57_assignsubmission_file\\a.py": "Ada_Lovelace_57/a.py",
    "Participant_57_assignsubmission_file/a.py": "Participant_57/a.py",
    "Team 2_5_assignsubmission_file/a.py": "Team_2_5/a.py",
    "Default group_assignsubmission_file/a.py": "Default_group/a.py",
    "Jose\u0301 O'Neil [+]_8_assignsubmission_file/a.py": "José_O_Neil_8/a.py",
}


@pytest.mark.parametrize("wrapper", ["", "submissions/"])
@pytest.mark.parametrize("extracted", [False, True])
@pytest.mark.parametrize("name", SHAPES)
def test_download_shapes(name, extracted, wrapper, tmp_path, zipped, saved):
    source = saved(zipped({wrapper + name: "work", "__MACOSX/._x": "", ".DS_Store": ""}), "a.zip")
    if extracted:
        source = tmp_path / "extracted"
        file = source / wrapper / name.replace("\\", "/")
        file.parent.mkdir(parents=True)
        file.write_text("work")
        assert is_download(source)
    download = unpack(source, tmp_path / "out")
    assert contents(download) == {SHAPES[name]: "work"}
    assert download.uploads[0].late == ("LATE" in name)
    assert download.unmatched == []


def test_classmates_attachment_ids_settle_an_ambiguous_name(unpacked):
    names = ["bob_9_5600_a.py", "ada_12_5678_2026_a.py", "team_101_77_5690_a.py"]
    download = unpacked(dict.fromkeys(names, ""))
    assert set(contents(download)) == {"bob_9/a.py", "ada_12/2026_a.py", "team_101_77/a.py"}
    assert "two ways" in download.uploads[0].notes[0]


@pytest.mark.parametrize("wrapper", ["", "class/"])
def test_plain_folders_get_distinct_ids_and_strays_are_named(unpacked, wrapper):
    files = {"A da/a.py": "1", "A_da/a.py": "2", "a_da/a.py": "3", "bob/": "", "x_1_2_y.txt": ""}
    download = unpacked({wrapper + name: text for name, text in files.items()})
    assert contents(download) == {"A_da/a.py": "2", "a_da-2/a.py": "3", "A_da-3/a.py": "1"}
    assert download.uploads[-1].notes == ("No files were submitted.",)
    assert download.unmatched == ["x_1_2_y.txt: not inside a student's folder."]


def test_the_only_student_is_not_a_wrapper(unpacked, tmp_path):
    download = unpacked({"ada/a.py": "", "ada/data/x.csv": ""})
    assert set(contents(download)) == {"ada/a.py", "ada/data/x.csv"}
    assert not is_download(tmp_path / "out")


def test_namesakes_stay_apart(unpacked):
    download = unpacked({"liwei_1_10_a.py": "1", "liwei_2_11_a.py": "2", "notes.txt": ""})
    assert contents(download) == {"liwei_1/a.py": "1", "liwei_2/a.py": "2"}
    assert download.unmatched[0].startswith("notes.txt: not named as Canvas")


def test_highest_attachment_id_wins(unpacked):
    download = unpacked({"ada_1_99_pr_auc.py": "old", "ada_1_100_pr_auc-1.py": "new"})
    assert contents(download) == {"ada_1/pr_auc.py": "new", "ada_1/earlier/pr_auc.py": "old"}
    assert "pr_auc-1.py" in download.uploads[0].notes[0]


@pytest.mark.parametrize(
    "name",
    ["ada_57_text.html", "ada_LATE_57_link.html", "Ada_57_assignsubmission_onlinetext/a.html"],
)
def test_text_entries_are_noted(unpacked, name):
    (upload,) = unpacked({name: "<p>"}).uploads
    assert upload.lms_id == "57"
    assert "text or a link" in upload.notes[0]


def test_nested_zip_is_expanded_without_clutter_or_links(unpacked, zipped):
    link = zipfile.ZipInfo("link.py")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    clutter = [".venv/bin/x", "env/lib/site-packages/x.py", ".git/HEAD", "__pycache__/a.pyc"]
    inner = {"a.py": "zipped", "b.zip": zipped({"hw/b.py": "b"}), link: "a.py"}
    download = unpacked(
        {"ada_1_2_hw.zip": zipped(inner | dict.fromkeys(clutter, "")), "ada_1_3_a.py": "loose"}
    )
    assert contents(download) == {
        "ada_1/a.py": "loose",
        "ada_1/a (2).py": "zipped",
        "ada_1/hw/b.py": "b",
    }
    assert download.uploads[0].notes == (
        "Left out symbolic links: link.py.",
        "A second, different a.py was saved as a (2).py.",
    )


def test_links_in_a_folder_are_not_followed(tmp_path, saved):
    student = tmp_path / "in" / "Ada_1_assignsubmission_file"
    student.mkdir(parents=True)
    (student / "a.py").symlink_to(saved("private"))
    (student / "up").symlink_to(tmp_path)
    (upload,) = unpack(tmp_path / "in", tmp_path / "out").uploads
    assert list(upload.folder.iterdir()) == []
    assert upload.notes[0] == "Left out symbolic links: a.py, up."


def test_utf8_names_without_the_flag(tmp_path, zipped, saved):
    data = zipped({"josXX_1_2_a.py": ""}).replace(b"josXX", "josé".encode())
    assert unpack(saved(data, "a.zip"), tmp_path / "out").uploads[0].student == "josé_1"


def with_directory_field(data, offset, value):
    start = data.index(b"PK\x01\x02") + offset
    return data[:start] + value + data[start + len(value) :]


BAD_ZIPS = {
    "escape": lambda zipped: zipped({"../../a.py": ""}),
    "corrupt": lambda zipped: zipped({"a.py": ""})[:20],
    "encrypted": lambda zipped: with_directory_field(zipped({"a.py": ""}), 8, b"\x01"),
    "too big": lambda zipped: zipped({"a.py": "0" * 50_000}),
    "understated size": lambda zipped: with_directory_field(
        zipped({"a.py": "0" * 50_000}), 24, struct.pack("<I", 10)
    ),
    "too many": lambda zipped: zipped({f"{n}.py": "" for n in range(30)}),
    "too deep": lambda z: z({"hw.zip": z({"hw.zip": z({"hw.zip": z({"a.py": ""})})})}),
    "deep folders": lambda zipped: zipped({"a/" * 1500 + "a.py": ""}),
    "file as folder": lambda zipped: zipped({"a": "", "a/b.py": ""}),
}


@pytest.mark.parametrize("fault", BAD_ZIPS)
def test_a_bad_zip_refuses_only_its_student(fault, unpacked, zipped, monkeypatch, tmp_path):
    monkeypatch.setattr(archives, "STUDENT_BYTES", 10_000)
    monkeypatch.setattr(archives, "STUDENT_FILES", 20)
    download = unpacked({"ada_1_2_hw.zip": BAD_ZIPS[fault](zipped), "bob_3_4_a.py": "fine"})
    ada, bob = download.uploads
    assert "hw.zip" in ada.refused
    assert bob.refused is None
    assert {p.name for p in tmp_path.rglob("*") if p.is_file()} == {"class.zip", "a.py"}
    assert contents(download) == {"bob_3/a.py": "fine"}


def test_another_archive_type_is_refused_only_when_alone(unpacked):
    ada, bob = unpacked({"ada_1_2_a.rar": "", "bob_3_4_a.7z": "", "bob_3_5_a.py": ""}).uploads
    assert "a.rar" in ada.refused
    assert bob.refused is None
    assert "a.7z" in bob.notes[0]


@pytest.mark.parametrize("fault", ["escape", "corrupt", "encrypted", "too big", "too many"])
def test_a_bad_download_writes_nothing(fault, tmp_path, zipped, saved, monkeypatch):
    monkeypatch.setattr(downloads, "DOWNLOAD_BYTES", 10_000)
    monkeypatch.setattr(downloads, "DOWNLOAD_ENTRIES", 20)
    source = saved(BAD_ZIPS[fault](zipped), "class.zip")
    with pytest.raises(UserError, match="class.zip"):
        unpack(source, tmp_path / "deep" / "out")
    assert list(tmp_path.iterdir()) == [source]


def test_earlier_files_are_not_mixed_in(unpacked):
    unpacked({"ada_1_2_a.py": ""})
    with pytest.raises(UserError, match="not empty"):
        unpacked({"ada_1_3_a.py": ""})


def test_a_large_class(unpacked, zipped):
    files = {f"student_{n}_{n + 5000}_a.py": "" for n in range(1, 1001)}
    download = unpacked(files | {"student_1_7000_data.zip": zipped({"x.csv": "0" * 12_000_000})})
    assert len(download.uploads) == 1000
    assert not any(upload.refused for upload in download.uploads)
