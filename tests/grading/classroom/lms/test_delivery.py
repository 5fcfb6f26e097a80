"""In random classes, each student receives only their own, or their team's, grade and feedback.

A cell whose status is not understood stays as exported until a person releases it in marks.csv.
"""

import copy
import random
import re
from pathlib import Path

import pytest

from grading.classroom.lms import canvas_model
from grading.classroom.lms.moodle_model import LANGUAGES, Group, MoodleSite, Participant
from grading.classroom_fixtures import (
    CANVAS_HEADER,
    CORRECT_ANSWERS,
    CORRECT_DOUBLE,
    CORRECT_ODD,
    INCORRECT_DOUBLE,
    grade_files,
    make_notebook,
    make_zip,
    read_csv_rows,
    read_utf8,
    write_files,
)
from purelr.grading.classroom import grader

CODE_BY_POINTS = [INCORRECT_DOUBLE, CORRECT_DOUBLE, CORRECT_ODD, CORRECT_ANSWERS]
LISTED_LANGUAGES = ("en", "de")
STUDENT_NAMES = ["Student One", "Student Two", "Student O'Three", "Stüdent_Four", "Team Five"]
GROUP_NAMES = ["Team_Red", "Blue-Green", "R&D: 2", "Student Two", "Student", "12", "#"]
CHECK_RESULTS = {}  # by the representation of the submitted files


@pytest.fixture(autouse=True)
def check_cache(monkeypatch):
    """Run each distinct submission once per session, because these tests grade many classes."""
    check_submission = grader.check_versioned_submission

    def check_cached_submission(spec, sources, *args):
        if repr(sources) not in CHECK_RESULTS:
            CHECK_RESULTS[repr(sources)] = check_submission(spec, sources, *args)
        return CHECK_RESULTS[repr(sources)]

    monkeypatch.setattr(grader, "check_versioned_submission", check_cached_submission)


def draw_moodle_site(rng):
    """Return a random site, and the points that each participant's work earns, by their id."""
    options = ["has_teams", "is_blind", "is_flat", "has_email", "has_overrides", "has_workflow"]
    site = MoodleSite(
        [],
        version=rng.choice([(4, 0), (4, 5), (5, 3)]),
        language=rng.choice(list(LANGUAGES)),
        max_grade=rng.choice([3, 7.5, 30]),
        scale=("Fail", "Pass") if rng.random() < 0.05 else (),
        **{option: rng.random() < 0.5 for option in [*options, "has_marker"]},
    )
    ids = rng.sample(range(11, 20), rng.randint(3, 8))
    # Each group has the id of a participant. The first two always submit: with only one, a name
    # that also fits that participant would be ambiguous.
    groups = list(map(Group, rng.sample(ids, 3), ["Gold", *rng.sample(GROUP_NAMES, 2)]))
    work_by_author, points_by_id = {}, {}
    for index, participant_id in enumerate(ids):
        group = groups[index] if index < 2 else rng.choice([*groups, None])
        states = ["submitted"] * 3 + ["draft", "reopened"] + (["new"] if index >= 2 else [])
        state, points_by_id[participant_id] = work_by_author.setdefault(
            group if site.has_teams else participant_id, (rng.choice(states), rng.randrange(4))
        )
        site.participants.append(
            Participant(
                participant_id,
                rng.choice(STUDENT_NAMES),
                group,
                state,
                days_late=rng.choice([0, 0, 2, 3]),
                is_locked=rng.random() < 0.15,
                grade=rng.choice([None, None, None, 1.25]),
                comment=rng.choice(["", "- Good,\n=mostly."]),
            )
        )
    return site, points_by_id


def upload_to_moodle(site, output_directory, messages):
    """Upload the files in `output_directory` to `site`, as the printed `messages` instruct."""
    site.import_worksheet(f"{output_directory}/gradebook.csv", "tick the box" in messages)
    if Path(output_directory, "feedback.zip").exists():
        site.import_feedback_zip(f"{output_directory}/feedback.zip")


def assert_delivered(site, exported_site, points_by_id, final_ids):
    """Assert that only `final_ids` got a grade and feedback since the export, each their own."""
    for participant, exported in zip(site.participants, exported_site.participants, strict=True):
        points, is_final = points_by_id[participant.id], participant.id in final_ids
        is_graded = is_final and not participant.is_locked
        assert participant.grade == (points * site.max_grade / 3 if is_graded else exported.grade)
        assert participant.comment == exported.comment
        name, owner_id = site.get_owner(participant)
        expected_headlines = {f"{name} ({owner_id}): {points} of 3 points"}
        assert set(participant.get_feedback_headlines()) == (
            expected_headlines if is_final and owner_id else set()
        )


@pytest.mark.parametrize("seed", range(100))
def test_moodle_delivers_only_own_grade_and_feedback(purelr, seed):
    site, points_by_id = draw_moodle_site(random.Random(seed))
    exported_site = copy.deepcopy(site)
    files = {
        path: CODE_BY_POINTS[points_by_id[participant.id]]
        for path, participant in site.export_paths().items()
    }
    write_files(".", {"worksheet.csv": site.export_worksheet()})
    result = grade_files(purelr, files, "--gradebook", "worksheet.csv")
    if site.scale:
        assert "graded with a scale" in result.err and not Path("marks").exists()
        return

    upload_to_moodle(site, "marks", result.err)
    understood_ids = {
        participant.id
        for participant in site.participants
        if participant.state == "submitted" and site.language in LISTED_LANGUAGES
    }
    assert_delivered(site, exported_site, points_by_id, understood_ids)

    # The second run reuses the worksheet, so the first upload must not have made these rows stale.
    released_csv = re.sub(r"(?m)^([^,\n]+),,,", r"\1,,0,", read_utf8("marks/marks.csv"))
    write_files(".", {"mine.csv": released_csv})
    options = ["--gradebook", "worksheet.csv", "--marks", "mine.csv"]
    upload_to_moodle(site, "final", grade_files(purelr, {}, *options, out="final").err)
    author_ids = {participant.id for participant in site.participants if participant.state != "new"}
    assert_delivered(site, exported_site, points_by_id, author_ids)


def encode_submitted_file(file_name, code):
    """Return the content of a student's file `file_name`, which holds `code` if its type can."""
    contents = {"py": code, "ipynb": make_notebook(code), "zip": make_zip({"hw.py": code})}
    return contents.get(file_name.rpartition(".")[2], "Notes.")


@pytest.mark.parametrize("seed", range(20))
def test_canvas_delivers_only_own_grade_and_feedback(purelr, seed):
    rng = random.Random(seed)
    is_anonymous = rng.random() < 0.25
    user_ids = rng.sample(range(101, 110), 5)
    file_ids = iter(rng.sample(range(101, 120), 10))  # these collide with the user ids
    submissions, files, points_by_id = [], {}, {}
    for user_id in user_ids:
        code_name = rng.choice(["hw.py", "hw.ipynb", "hw.zip"])
        file_names = [code_name, *rng.sample(["a.pdf", "a.md", "a.html"], rng.randrange(2))]
        submission = canvas_model.CanvasSubmission(
            user_id,
            rng.choice(["onestudent", "de_two_2", "2027", "três"]),
            {next(file_ids): file_name for file_name in file_names},
            is_late=rng.random() < 0.3,
            anonymous_id=f"a{user_id}Z" if is_anonymous else "",
        )
        submissions.append(submission)
        points_by_id[user_id] = rng.randrange(4)
        for path in submission.export_paths():
            files[path] = encode_submitted_file(path, CODE_BY_POINTS[points_by_id[user_id]])
    exported_cells = {user_id: rng.choice(["", "", "5", "EX"]) for user_id in user_ids}
    rows = "".join(f"Student,{user_id},A,{cell}\r\n" for user_id, cell in exported_cells.items())
    write_files(".", {"export.csv": CANVAS_HEADER + rows})
    grade_files(purelr, files, "--gradebook", "export.csv")

    _, *uploaded_rows = read_csv_rows("marks/gradebook.csv")
    assert {int(row["ID"]): row["Homework 1 (7001)"] for row in uploaded_rows} == {
        user_id: cell if is_anonymous or cell == "EX" else str(10 * points_by_id[user_id])
        for user_id, cell in exported_cells.items()
    }
    attachments = canvas_model.import_feedback_zip("marks/feedback.zip", submissions)
    for submission in submissions:
        [(_, text)] = attachments[submission.user_id]
        owner_id = submission.anonymous_id or submission.user_id
        assert f"({owner_id}): {points_by_id[submission.user_id]} of 3 points" in text
