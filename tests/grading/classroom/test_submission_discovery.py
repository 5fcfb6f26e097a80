"""Grouping the files of a download by student."""

import os
import zipfile

import pytest

from grading.classroom_fixtures import ASSIGNMENT_SOURCE, CORRECT_DOUBLE, make_zip, write_files
from purelr.grading.classroom.submission_discovery import find_submissions
from purelr.grading.submission.reading import read_source_files

UUID = "0f8fad5b-d9cb-469f-a165-70867728950e"
MOODLE_DIRECTORY = "Student One_3001_assignsubmission_file"
EARLIER_OUTPUT = {
    "grades.csv": "\ufeffstudent,score,max_score,double,odd,flags\r\none,3,3,1,2,\r\n",
    "report.txt": "Small: 1 of 1 student marked\n",
    "marks.csv": "student,exercise,score,comment,answer\r\n",
    "feedback/one_101.txt": "Small",
    "feedback.zip": make_zip({"one_101_5001_feedback.txt": "Small"}),
}

# For each layout, the expected (student, file name) of each path in the download.
LAYOUTS = {
    "plain": {
        "one.py": ("one", "one.py"),
        "one.ipynb": ("one", "one.ipynb"),
        "two/workbook.py": ("two", "workbook.py"),
        "two/old/Work.PY": ("two", "old/Work.PY"),
        "six.py.txt": ("six", "six.py.txt"),
        "six.ipynb.json": ("six", "six.ipynb.json"),
        "s.even.py": ("s.even", "s.even.py"),
        "three.zip": ("three", "three.zip"),
        "workbook.py": ("workbook", "workbook.py"),
        "hw_1_2_four.py": ("hw_1_2_four", "hw_1_2_four.py"),
        "hw_1_2_five.py": ("hw_1_2_five", "hw_1_2_five.py"),
    },
    "Canvas": {
        "onestudent_101_5001_hw1.py": ("onestudent (101)", "hw1.py"),
        "onestudent_101_5002_2027_01_04.ipynb": ("onestudent (101)", "2027_01_04.ipynb"),
        "onestudent_102_5003_hw1-1.py": ("onestudent (102)", "hw1-1.py"),
        f"twostudent_LATE_103_5004_hw1-{UUID}.py": ("twostudent (103)", f"hw1-{UUID}.py"),
        "de_three_2_104_5005_hw1.py": ("de_three_2 (104)", "hw1.py"),
        "fourstudent_105_5006_a_LATE_101_1_b.py": ("fourstudent (105)", "a_LATE_101_1_b.py"),
        "seven_109_5009_a\nb.py": ("seven (109)", "a\nb.py"),
        "_106_5007_hw1.py": ("(106)", "hw1.py"),
        "fivestudent_107_text.html": ("fivestudent (107)", "fivestudent_107_text.html"),
        "six_LATE_108_link.html": ("six (108)", "six_LATE_108_link.html"),
    },
    "anonymous Canvas": {
        "anon_101_5001_hw1.py": ("anon (101)", "hw1.py"),
        "LATE_anon_aB3xZ_5002_hw1.py": ("anon (aB3xZ)", "hw1.py"),
    },
    "Moodle": {
        f"{MOODLE_DIRECTORY}/hw.py": ("Student One (3001)", "hw.py"),
        "Student One_3001_assignsubmission_onlinetext/a.html": ("Student One (3001)", "a.html"),
        "Student One_3002_assignsubmission_file_/a/hw.py": ("Student One (3002)", "a/hw.py"),
        "Student_2_3003_assignsubmission_file_hw_1_2_a.py": ("Student_2 (3003)", "hw_1_2_a.py"),
    },
    "Moodle teams": {
        "Team Red_13_assignsubmission_file/hw.py": ("Team Red (13)", "hw.py"),
        "Default group_assignsubmission_file/hw.py": ("Default group", "hw.py"),
        "Default group_assignsubmission_file_b.py": ("Default group", "b.py"),
    },
    "Moodle, with one student": {f"{MOODLE_DIRECTORY}_/hw.py": ("Student One (3001)", "hw.py")},
}


def discover_submissions(path, known_ids=()):
    """Return the submissions to the small assignment in `path`, and the ignored files' names."""
    download = find_submissions(str(path), ["double", "odd"], dict.fromkeys(known_ids, "A"))
    return download.submissions, [file.name for file in download.ignored_files]


def list_student_files(path, known_ids=()):
    """Return the sorted file names of each student in `path`."""
    submissions, _ = discover_submissions(path, known_ids)
    return {item.student: sorted(file.name for file in item.files) for item in submissions}


def index_files_by_content(path, known_ids=()):
    """Return the (student, file name) of each submitted file in `path`, by the file's text."""
    submissions, _ = discover_submissions(path, known_ids)
    return {
        file.read().decode(): (submission.student, file.name)
        for submission in submissions
        for file in submission.files
    }


@pytest.mark.parametrize("layout", LAYOUTS)
def test_files_are_assigned_to_students_in_zip_or_directory(tmp_path, layout):
    files = {name: name for name in LAYOUTS[layout]}
    hidden_files = {".DS_Store": "", "__MACOSX/._one.py": "", ".ipynb_checkpoints/one.ipynb": ""}
    write_files(tmp_path, {"class.zip": make_zip(files | hidden_files)})
    assert index_files_by_content(tmp_path / "class.zip") == LAYOUTS[layout]
    write_files(tmp_path / "class", files | hidden_files)
    assert index_files_by_content(tmp_path / "class") == LAYOUTS[layout]


@pytest.mark.parametrize("layout", ["Canvas", "Moodle"])
def test_wrapper_directory_around_lms_download_is_stripped(tmp_path, layout):
    write_files(
        tmp_path / "download", {name: name for name in LAYOUTS[layout]} | {"export.csv": ""}
    )
    assert index_files_by_content(tmp_path) == LAYOUTS[layout]


def test_zipped_directory_is_class_unless_it_has_workbook(tmp_path):
    write_files(tmp_path, {"a.zip": make_zip({"class/one.py": "1", "class/two.py": "2"})})
    write_files(tmp_path, {"b.zip": make_zip({"one/workbook.py": "1", "one/helper.py": "2"})})
    assert index_files_by_content(tmp_path / "a.zip") == {
        "1": ("one", "one.py"),
        "2": ("two", "two.py"),
    }
    assert index_files_by_content(tmp_path / "b.zip") == {
        "1": ("one", "workbook.py"),
        "2": ("one", "helper.py"),
    }


@pytest.mark.parametrize(
    ("path", "names", "student"),
    [
        ("one", ["workbook.py", "test_workbook.py"], "one"),
        ("one.zip", ["workbook.py", "test_workbook.py"], "one"),
        (MOODLE_DIRECTORY, ["a.py", "b.py"], "Student One (3001)"),
        ("one_101_5001_hw.zip", ["a.py", "b.py"], "one (101)"),
    ],
)
def test_single_student_directory_or_zip_is_one_submission(tmp_path, path, names, student):
    files = dict.fromkeys(names, "")
    nested_files = {f"{path}/{name}": "" for name in names}
    write_files(tmp_path, {path: make_zip(files)} if path.endswith(".zip") else nested_files)
    [submission], _ = discover_submissions(tmp_path / path, ["101"])
    assert (submission.student, len(read_source_files(submission.files)[0])) == (student, 2)


def test_late_marker_and_accented_names_are_parsed(tmp_path):
    names = ["onestudent_101_5001_a.py", "twöstudént_LATE_102_5002_a.py", "LATE_anon_7_5003_a.py"]
    write_files(tmp_path, {"class.zip": make_zip(dict.fromkeys([*names, "notes.txt"], ""))})
    submissions, ignored_files = discover_submissions(tmp_path / "class.zip")
    expected_lateness = {"anon (7)": True, "onestudent (101)": False, "twöstudént (102)": True}
    assert {
        submission.student: submission.submitter.is_late for submission in submissions
    } == expected_lateness
    assert ignored_files == ["notes.txt"]


def test_known_ids_disambiguate_canvas_path(tmp_path):
    write_files(tmp_path, {"one_2027_101_5001_a.py": "1", "two_7_55_101_1_a.py": "2"})
    assert index_files_by_content(tmp_path, ["101", "7"]) == {
        "1": ("one_2027 (101)", "a.py"),
        "2": ("two (7)", "101_1_a.py"),
    }


@pytest.mark.parametrize("path", ["directory", "flat.zip", "wrapped.zip"])
def test_unrenamed_workbook_does_not_merge_class(tmp_path, path):
    files = dict.fromkeys(["s1.py", "s2.py", "workbook.py"], CORRECT_DOUBLE) | {
        "test_workbook.py": ""
    }
    write_files(tmp_path / "directory", files)
    nested_files = {f"class/{name}": code for name, code in files.items()}
    write_files(tmp_path, {"flat.zip": make_zip(files), "wrapped.zip": make_zip(nested_files)})
    submissions, ignored_files = discover_submissions(tmp_path / path)
    assert {
        submission.student: [file.name for file in submission.files] for submission in submissions
    } == {
        "s1": ["s1.py"],
        "s2": ["s2.py"],
        "workbook": ["workbook.py"],
    }
    assert ignored_files == [f"{'class/' * (path == 'wrapped.zip')}test_workbook.py"]


def test_helper_file_beside_workbook_joins_its_submission(tmp_path):
    files = {
        "workbook.py": CORRECT_DOUBLE,
        "test_workbook.py": "",
        "helper.py": "def twice(x): pass",
    }
    [submission], _ = discover_submissions(write_files(tmp_path / "one", files))
    assert submission.student == "one"
    assert sorted(file.name for file in submission.files) == sorted(files)


def test_handout_files_in_lms_download_do_not_merge_class(tmp_path):
    write_files(tmp_path, {"workbook.py": "1", "test_workbook.py": "", "one_101_5001_a.py": "2"})
    assert index_files_by_content(tmp_path) == {
        "1": ("workbook", "workbook.py"),
        "2": ("one (101)", "a.py"),
    }


def test_assignment_file_and_earlier_output_are_not_submissions(tmp_path):
    output = {f"marks/{name}": content for name, content in EARLIER_OUTPUT.items()}
    output["marks/marks.xlsx"] = "PK"
    write_files(tmp_path, {"one.py": "", "two/grades.csv": "", "small.py": ASSIGNMENT_SOURCE})
    submissions, ignored_files = discover_submissions(write_files(tmp_path, output))
    assert [submission.student for submission in submissions] == ["one", "two"]
    assert ignored_files == sorted([*output, "small.py"])


@pytest.mark.parametrize("name", ["hw.py", "feedback/hw.py.txt", "feedback.zip"])
def test_code_beside_earlier_output_stays_with_its_student(tmp_path, name):
    content = make_zip({"hw.py": CORRECT_DOUBLE}) if name.endswith(".zip") else CORRECT_DOUBLE
    write_files(tmp_path / "one", EARLIER_OUTPUT | {name: content})
    assert list_student_files(tmp_path) == {"one": [name]}


def test_lateness_and_file_id_of_any_file_apply_to_submission(tmp_path):
    write_files(
        tmp_path, dict.fromkeys(["a_101_5_a.py", "a_101_text.html", "a_LATE_101_link.html"], "")
    )
    [submission], _ = discover_submissions(tmp_path, ["101"])
    assert submission.submitter.is_late is True
    assert submission.submitter.file_id == "5"
    assert len(submission.files) == 3


def test_id_alone_joins_no_files(tmp_path):
    names = ["a_101_1_x.py", "b_101_2_x.py", "c_2027_3_x.py", "d_2027_4_x.py"]
    names += [f"{name}_101_assignsubmission_file/x.py" for name in ("E", "Team F")]
    submissions, _ = discover_submissions(write_files(tmp_path, dict.fromkeys(names, "")), ["101"])
    assert {submission.student: len(submission.files) for submission in submissions} == {
        "a (101)": 1,
        "b (101)": 1,
        "c (2027)": 1,
        "d (2027)": 1,
        "E (101)": 1,
        "Team F (101)": 1,
    }


def test_class_directory_with_canvas_like_name_is_not_one_submission(tmp_path):
    directory = write_files(tmp_path / "hw_2027_01_04", {"one.py": "1", "two.py": "2"})
    assert index_files_by_content(directory) == {"1": ("one", "one.py"), "2": ("two", "two.py")}


def test_only_student_directory_is_not_stripped(tmp_path):
    write_files(
        tmp_path,
        {"a.zip": make_zip({f"{MOODLE_DIRECTORY}/a.py": "1", f"{MOODLE_DIRECTORY}/b.py": "2"})},
    )
    assert {name for name, _ in index_files_by_content(tmp_path / "a.zip").values()} == {
        "Student One (3001)"
    }
    assert index_files_by_content(write_files(tmp_path / "class", {"one/hw.pdf": "1"})) == {
        "1": ("one", "hw.pdf")
    }


@pytest.mark.parametrize(
    ("path", "student"),
    [
        (".NET Crew/hw.py", ".NET Crew"),
        (".NET Crew.py", ".NET Crew"),
        (".NET Crew_13_assignsubmission_file/hw.py", ".NET Crew (13)"),
        (".NET Crew_13_assignsubmission_file_hw.py", ".NET Crew (13)"),
        (".netcrew_101_5001_hw.py", ".netcrew (101)"),
    ],
)
def test_name_with_leading_dot_is_student(tmp_path, path, student):
    files = {path: CORRECT_DOUBLE, ".git/hooks/a.py": "", ".gitignore": ""}
    write_files(tmp_path / "class", files)
    write_files(tmp_path, {"class.zip": make_zip(files)})
    for download in ("class", "class.zip"):
        [submission], _ = discover_submissions(tmp_path / download)
        assert (submission.student, len(read_source_files(submission.files)[0])) == (student, 1)


def test_checkpoints_and_hidden_code_stay_with_student_but_are_not_run(tmp_path):
    names = [".ipynb_checkpoints/hw-checkpoint.py", ".old/hw.py", "hw.py"]
    write_files(tmp_path / "bin", {name: name for name in [*names, ".DS_Store", "._hw.py"]})
    [submission], ignored_files = discover_submissions(tmp_path)
    assert [file.read().decode() for file in submission.files] == names
    assert [source.name for source in read_source_files(submission.files)[0]] == ["hw.py"]
    assert len(ignored_files) == 4


def test_loose_non_code_file_joins_student_or_is_ignored(tmp_path):
    files = dict.fromkeys(["one.py", "one.pdf", "two/hw.py", "two.txt", "three.pdf"], "")
    write_files(tmp_path, files | {"four.txt": CORRECT_DOUBLE})
    assert list_student_files(tmp_path) == {
        "four": ["four.txt"],
        "one": ["one.pdf", "one.py"],
        "two": ["hw.py", "two.txt"],
    }
    assert discover_submissions(tmp_path)[1] == ["three.pdf"]


def test_link_to_directory_is_student_and_special_file_is_ignored(tmp_path):
    write_files(tmp_path, {"elsewhere/hw.py": "", "class/one.py": ""})
    (tmp_path / "class/two").symlink_to(tmp_path / "elsewhere")
    os.mkfifo(tmp_path / "class/three.py")
    submissions, ignored_files = discover_submissions(tmp_path / "class")
    assert ([item.student for item in submissions], ignored_files) == (["one", "two"], ["three.py"])


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_zip_keeps_duplicate_members_and_empty_directories(tmp_path):
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        for index, name in enumerate(["hw.py", "hw.py", "hw (2).py", "a/x.py", "a/x.py", "b/"]):
            archive.writestr(name, "" if name == "b/" else str(index))
    assert index_files_by_content(tmp_path / "class.zip") == {
        "0": ("hw", "hw.py"),
        "1": ("hw (3)", "hw (3).py"),
        "2": ("hw (2)", "hw (2).py"),
        "3": ("a", "x.py"),
        "4": ("a", "x (2).py"),
    }
    assert list_student_files(tmp_path / "class.zip")["b"] == []


@pytest.mark.parametrize(
    ("names", "error_pattern"),
    [
        (["zo\xeb.py", "zoe\u0308.py"], "names that look like"),
        (["one.py", "one .py"], "names that look like"),
        (["one (101).py", "one_101_5001_hw.py"], 'look like "one \\(101\\)"'),
        (["cs_101_20231_one.py", "cs_101_20232_two.py"], "_two.py answer the same.*--gradebook"),
        (["cs_101_1_one.py", "cs_101_2_two.py", "math_205_3_three.py"], "answer the same"),
        (["cs_101_1_hw.py", "cs_101_2_hw.py", "math_205_3_hw.py"], "answer the same"),
        (["x.py", "late/one_101_1_hw.py", "late/two_102_2_hw.py"], "late may hold several"),
    ],
)
@pytest.mark.parametrize("member_names", [{}, {"101": "Other, Student"}])
def test_ambiguous_class_is_rejected(tmp_path, names, error_pattern, member_names):
    write_files(tmp_path, {"class.zip": make_zip(dict.fromkeys(names, CORRECT_DOUBLE))})
    with pytest.raises(ValueError, match=error_pattern):
        find_submissions(str(tmp_path / "class.zip"), ["double"], member_names)


def test_zipped_download_inside_class_is_rejected(tmp_path):
    files = dict.fromkeys(["one_101_1_hw.py", "two_102_2_hw.py"], CORRECT_DOUBLE)
    write_files(tmp_path, files | {"submissions.zip": make_zip(files)})
    with pytest.raises(ValueError, match="submissions may hold several students"):
        discover_submissions(tmp_path)


@pytest.mark.parametrize(
    ("other_names", "member_names"),
    [
        ([], {"101": "One, Student"}),
        (["teamred_102_3_a.py"], {"101": "Member, First", "102": "Member, Second"}),
        (["two_LATE_102_3_a.py"], {}),
        (["two_102_link.html"], {}),
        (["two_102_3_final.py"], {}),
        (["two_102_3_workbook.py"], {}),
        ([f"{name}_20{index}_3_{name}.py" for index, name in enumerate("abcd")], {}),
    ],
)
def test_evidence_of_canvas_joins_differently_named_files(tmp_path, other_names, member_names):
    names = ["onestudent_101_1_draft.py", "onestudent_101_2_final.py", *other_names]
    write_files(tmp_path, dict.fromkeys(names, CORRECT_DOUBLE))
    submissions = find_submissions(str(tmp_path), ["double"], member_names).submissions
    file_counts = {item.student: len(item.files) for item in submissions}
    assert (file_counts["onestudent (101)"], len(file_counts)) == (2, 1 + len(other_names))


def test_nested_wrapper_with_loose_files_beside_it_is_stripped(tmp_path):
    write_files(tmp_path / "a/b", {name: name for name in LAYOUTS["Canvas"]})
    write_files(
        tmp_path, {"export.csv": "", "a/test_workbook.py": "", "small.py": ASSIGNMENT_SOURCE}
    )
    assert index_files_by_content(tmp_path) == LAYOUTS["Canvas"]
    assert discover_submissions(tmp_path)[1] == ["a/test_workbook.py", "export.csv", "small.py"]
