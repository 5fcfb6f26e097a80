"""A Canvas download and its gradebook: each grade and feedback file goes to the right student."""

from grading.classroom.lms.canvas_model import CanvasSubmission, import_feedback_zip
from grading.classroom_fixtures import (
    CANVAS_HEADER,
    CORRECT_ANSWERS,
    CORRECT_DOUBLE,
    CORRECT_ODD,
    grade_files,
    read_flags,
    read_utf8,
    write_files,
)


def read_headlines(submissions):
    """Return (display name, line with the total) of each attachment delivered, by user id."""
    return {
        user_id: [(name, text.splitlines()[1]) for name, text in attachments]
        for user_id, attachments in import_feedback_zip("marks/feedback.zip", submissions).items()
    }


def test_group_submission_fills_one_cell_and_warns_about_other_members(purelr):
    member_rows = '"One, Student",101,A,{}\r\n"Two, Student",102,A,\r\n"Três-Três, Al",103,A,{}\r\n'
    write_files(".", {"export.csv": CANVAS_HEADER + member_rows.format("", "")})
    files = {"teamred_101_5001_hw.py": CORRECT_ANSWERS, "trêstrêsal_103_5002_hw.py": CORRECT_DOUBLE}
    result = grade_files(purelr, files, "--gradebook", "export.csv")
    assert read_utf8("marks/gradebook.csv") == CANVAS_HEADER + member_rows.format("30", "10")
    assert read_flags()["teamred (101)"].startswith("may be a group's work")
    assert read_flags()["trêstrêsal (103)"] == ""
    assert "Some may be in a group" in result.err and "handed in nothing" not in result.err


def test_excused_locked_or_unmatched_submission_changes_no_cell(purelr):
    export = CANVAS_HEADER + "One,101,A,EX\r\nTwo,102,A,N/A\r\nThree,103,A,5\r\n"
    write_files(".", {"export.csv": export})
    paths = [
        "one_101_1_a.py",
        "two_102_2_a.py",
        "four_104_3_a.py",
        "x_103_assignsubmission_file/a.py",
    ]
    result = grade_files(purelr, dict.fromkeys(paths, CORRECT_ANSWERS), "--gradebook", "export.csv")
    assert read_utf8("marks/gradebook.csv") == export
    assert result.err.splitlines()[-4:] == [
        "purelr: four (104): could not be matched: this id is not in the gradebook",
        "purelr: one (101): excused: the gradebook keeps EX",
        "purelr: two (102): locked: the gradebook keeps N/A",
        "purelr: x (103): could not be matched: the file names have no Canvas id",
    ]


def test_feedback_is_attached_for_any_student_name(purelr):
    submissions = [
        CanvasSubmission(101, "onestudent", {5001: "hw.py"}),
        CanvasSubmission(102, "de_two_2", {5002: "7_8.py"}, is_late=True),
        CanvasSubmission(103, "2027", {5003: "hw.PY"}),
        CanvasSubmission(104, "an_on", {5004: "hw.py"}),
    ]
    codes = [CORRECT_ANSWERS, CORRECT_DOUBLE, CORRECT_ODD, CORRECT_ODD]
    files = {
        path: code
        for submission, code in zip(submissions, codes, strict=True)
        for path in submission.export_paths()
    }
    grade_files(purelr, files)
    assert read_headlines(submissions) == {
        101: [("hw.py", "onestudent (101): 3 of 3 points")],
        102: [("7_8.py", "de_two_2 (102): 1 of 3 points")],
        103: [("hw.PY", "2027 (103): 2 of 3 points")],
        104: [("hw.py", "an_on (104): 2 of 3 points")],
    }


def test_feedback_is_attached_only_to_file_of_supported_type(purelr):
    submissions = [
        CanvasSubmission(101, "one", {5001: "essay.pdf", 5002: "hw.py"}),
        CanvasSubmission(102, "two", {5003: "essay.pdf"}),
    ]
    paths = [path for submission in submissions for path in submission.export_paths()]
    result = grade_files(purelr, dict.fromkeys([*paths, "three_103_text.html"], CORRECT_ANSWERS))
    assert read_headlines(submissions) == {101: [("hw.py", "one (101): 3 of 3 points")]}
    assert "who gets the feedback of three (103), two (102)" in result.err


def test_anonymous_grading_is_named_and_changes_no_cell_but_delivers_feedback(purelr):
    export = CANVAS_HEADER + "One,101,A,\r\nTwo,23456,A,\r\n"
    write_files(".", {"export.csv": export})
    submission = CanvasSubmission(101, "one", {5001: "hw.py"}, anonymous_id="23456")
    files = dict.fromkeys(submission.export_paths(), CORRECT_ANSWERS)
    result = grade_files(purelr, files, "--gradebook", "export.csv")
    assert read_utf8("marks/gradebook.csv") == export
    assert "imports no grades for the assignment until they are posted" in result.err
    assert "not in the gradebook" not in result.err and "no work was matched" not in result.err
    assert read_headlines([submission]) == {101: [("hw.py", "anon (23456): 3 of 3 points")]}


def test_student_named_anon_gets_grade_and_feedback(purelr):
    write_files(".", {"export.csv": CANVAS_HEADER + "Anon,101,A,\r\n"})
    submission = CanvasSubmission(101, "anon", {5001: "hw.py"})
    files = dict.fromkeys(submission.export_paths(), CORRECT_ANSWERS)
    grade_files(purelr, files, "--gradebook", "export.csv")
    assert read_utf8("marks/gradebook.csv") == CANVAS_HEADER + "Anon,101,A,30\r\n"
    assert read_headlines([submission]) == {101: [("hw.py", "anon (101): 3 of 3 points")]}
