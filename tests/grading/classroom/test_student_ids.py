"""The flags for a STUDENT_ID that is blank, repeated, unknown or another student's."""

from grading.classroom_fixtures import (
    MIXED_SOURCE,
    format_student_answers,
    grade_files,
    read_flags,
    write_files,
)


def test_invalid_student_ids_are_flagged(purelr):
    export = "Student,ID,SIS User ID,SIS Login ID,Section,A (1)\nPoints Possible,,,,,10\n"
    export += "".join(
        f"{name},10{index},00{index},{name}@example.com,A,\n"
        for index, name in enumerate("abcdefg")
    )
    write_files(".", {"export.csv": export})
    student_ids = {"a": "100", "b": "001", "c": "C", "d": "999", "e": "100", "f": ""}
    files = {
        f"{name}_10{index}_1_hw.py": format_student_answers(student_id, sevenfold=0)
        for index, (name, student_id) in enumerate(student_ids.items())
    }
    files["g_106_1_hw.py"] = ""
    result = grade_files(purelr, files, "--gradebook", "export.csv", assignment=MIXED_SOURCE)
    assert list(read_flags().values()) == [
        "repeated STUDENT_ID: 100",
        "",
        "",
        "STUDENT_ID not in the gradebook: 999",
        "repeated STUDENT_ID: 100; STUDENT_ID is another student's: 100",
        "blank STUDENT_ID",
        "no answer found",
    ]
    assert "the STUDENT_ID of a (100), d (103), e (104)." in result.err


def test_ids_that_differ_in_leading_zeros_are_distinct(purelr):
    export = "Student,ID,SIS User ID,Section,A (1)\nPoints Possible,,,,10\n"
    write_files(".", {"export.csv": export + "a,101,007,A,\nb,102,7,A,\nc,103,8,A,\nd,104,9,A,\n"})
    student_ids = {"a_101": "7", "b_102": "007", "c_103": "08", "d_104": "9"}
    files = {
        f"{prefix}_1_hw.py": format_student_answers(student_id, sevenfold=0)
        for prefix, student_id in student_ids.items()
    }
    grade_files(purelr, files, "--gradebook", "export.csv", assignment=MIXED_SOURCE)
    assert list(read_flags().values()) == [
        "STUDENT_ID is another student's: 7",
        "STUDENT_ID is another student's: 007",
        "STUDENT_ID not in the gradebook: 08 (it has 8)",
        "",
    ]


def test_student_id_shared_within_team_is_not_flagged(purelr):
    worksheet = (
        "Identifier,Full name,ID number,Group,Grade,Maximum grade\n"
        "Participant 1,One,s1,Red,,10\nParticipant 2,Two,s2,Red,,10\n"
    )
    write_files(".", {"worksheet.csv": worksheet})
    paths = [f"Red-{member}_assignsubmission_file/hw.py" for member in ("One_1", "Two_2")]
    files = dict.fromkeys(paths, format_student_answers("s2", sevenfold=0))
    grade_files(purelr, files, "--gradebook", "worksheet.csv", assignment=MIXED_SOURCE)
    assert list(read_flags().values()) == ["", ""]
