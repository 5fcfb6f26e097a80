"""A Moodle download and its worksheet: each grade and feedback file goes to its recipients."""

from pathlib import Path

import pytest

from grading.classroom.lms.moodle_model import LANGUAGES, Group, MoodleSite, Participant
from grading.classroom_fixtures import (
    CORRECT_ANSWERS,
    CORRECT_DOUBLE,
    CORRECT_ODD,
    INCORRECT_DOUBLE,
    grade_files,
    read_csv_rows,
    read_flags,
    read_totals,
    read_utf8,
    read_zip,
    write_files,
)
from purelr.grading.classroom.lms.gradebook import Lms
from purelr.grading.classroom.lms.matching import Submitter
from purelr.grading.classroom.lms.services import match_submitters, read_gradebook

pytestmark = pytest.mark.usefixtures("purelr")  # each test runs in an empty directory

HEADERS = {
    "en": "Identifier,Full name,Email address,Status,Group,Grade,Maximum grade,"
    "Grade can be changed,Last modified (submission),Last modified (grade),Feedback comments",
    "de": "ID,Vollständiger Name,E-Mail-Adresse,Status,Gruppe,Bewertung,Bestwertung,"
    "Bewertung kann geändert werden,Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung),"
    "Feedback als Kommentar",
    "fr": "Identifiant,Nom complet,Adresse de courriel,Statut,Groupe,Note,Note maximale,"
    "La note peut être modifiée,Dernière modification (travail remis),"
    "Dernière modification (note),Feedback par commentaires",
    "pl": "Identyfikator,Imię i nazwisko,E-mail,Status,Grupa,Ocena,Maksymalna ocena,"
    "Ocena może być zmieniona,Ostatnia modyfikacja (praca),Ostatnia modyfikacja (ocena),Komentarz",
}


def format_row(
    participant_id,
    name,
    group="",
    status="Submitted for grading",
    grade_cell="",
    can_change="Yes",
    date="-",
    comment="",
):
    """Return a worksheet row with the columns of HEADERS."""
    return (
        f"Participant {participant_id},{name},s{participant_id}@example.com,{status},{group},"
        f"{grade_cell},3.00,{can_change},-,{date},{comment}"
    )


def write_worksheet(*lines, language="en"):
    """Write worksheet.csv with the header in `language` and these `lines`, and return its text."""
    content = "\ufeff" + "".join(f"{line}\r\n" for line in [HEADERS[language], *lines])
    write_files(".", {"worksheet.csv": content})
    return content


def make_download(**code_by_prefix):
    """Return the files of a Moodle download, given the code for each directory name's prefix."""
    return {
        f"{prefix}_assignsubmission_file/hw.py": code for prefix, code in code_by_prefix.items()
    }


def read_uploaded_grades(output_directory="marks"):
    """Return the grade cells of gradebook.csv, whatever the language of its header."""
    return [list(cells.values())[5] for cells in read_csv_rows(f"{output_directory}/gradebook.csv")]


def release_totals(purelr):
    """Give 0 to each row of marks/marks.csv that is for a total, and grade again into `final`."""
    write_files(".", {"mine.csv": read_utf8("marks/marks.csv").replace("),,,", "),,0,")})
    return grade_files(
        purelr, {}, "--gradebook", "worksheet.csv", "--marks", "mine.csv", out="final"
    )


def grade_site(purelr, site, code=CORRECT_ANSWERS):
    """Export the download and the worksheet of `site`, with `code` as all work, and grade them."""
    write_files(".", {"worksheet.csv": site.export_worksheet()})
    files = dict.fromkeys(site.export_paths(), code)
    return grade_files(purelr, files, "--gradebook", "worksheet.csv")


def match_member_ids(*names_and_ids):
    """Return the ids of the members of worksheet.csv that match each (name, id) pair."""
    submitters = [Submitter(name, Lms.MOODLE, lms_id) for name, lms_id in names_and_ids]
    matches = match_submitters(read_gradebook("worksheet.csv"), submitters)
    return [[member.id for member in match.members] for match in matches]


TEAM_ROWS = [
    format_row(11, "Student One", "Team Red"),
    format_row(12, "Student Two", "Team Red"),
    format_row(13, "Student Three", "Team_Blue"),
    format_row(14, "Student Four", "Default group"),
    format_row(15, "Student Five", "Team Green", "No submission"),
]


def test_team_grade_and_feedback_go_to_members_not_to_participant_with_group_id(purelr):
    write_worksheet(*TEAM_ROWS)
    files = make_download(
        **{
            "Team Red_13": CORRECT_ANSWERS,
            "Team Blue_15": CORRECT_DOUBLE,
            "Default group": CORRECT_ODD,
        }
    )
    result = grade_files(purelr, files, "--gradebook", "worksheet.csv")
    assert result.status == 0
    assert read_uploaded_grades() == ["3", "3", "1", "2", ""]
    assert read_flags()["Team Red (13)"] == "team: Student One, Student Two"
    site = MoodleSite(
        [
            Participant(11, "Student One", Group(13, "Team Red")),
            Participant(12, "Student Two", Group(13, "Team Red")),
            Participant(13, "Student Three", Group(15, "Team_Blue")),
            Participant(14, "Student Four"),
            Participant(15, "Student Five", Group(16, "Team Green")),
        ],
        has_teams=True,
    )
    site.import_feedback_zip("marks/feedback.zip")
    assert [participant.get_feedback_headlines() for participant in site.participants] == [
        ["Team Red (13): 3 of 3 points"],
        ["Team Red (13): 3 of 3 points"],
        ["Team Blue (15): 1 of 3 points"],
        [],  # the importer cannot address the default group
        [],
    ]
    assert "who gets the feedback of Default group." in result.err
    assert "another student the feedback of Team Blue (15), Team Red (13)." in result.err


@pytest.mark.parametrize("language", HEADERS)
def test_group_column_is_detected_in_any_language(language):
    write_worksheet(*TEAM_ROWS, language=language)
    assert match_member_ids(("Team Red", "13"), ("Team Blue", "11")) == [["11", "12"], ["13"]]


def test_moodle_4_0_team_directory_matches_one_member():
    write_worksheet(*TEAM_ROWS)
    submitters = [("Team Red-Student One", "11"), ("Team Blue-Student Three", "13")]
    assert match_member_ids(*submitters) == [["11"], ["13"]]


def test_group_id_equal_to_member_id_matches_whole_group():
    write_worksheet(*TEAM_ROWS)
    assert match_member_ids(("Team Red", "11")) == [["11", "12"]]


def test_group_name_matches_without_characters_that_moodle_removes():
    write_worksheet(format_row(11, "One", "R&D: A/B"), format_row(12, "Two", "Zoe\u0308's"))
    assert match_member_ids(("Ramp;D AB", "1"), ("Zoës", "2")) == [["11"], ["12"]]


def test_name_matches_in_any_word_order_and_without_accents():
    write_worksheet(format_row(11, '"Øne, Stüdent"'), format_row(12, "Student O'Two"))
    assert match_member_ids(("Student Øne", "11"), ("s12 Student OTwo", "12")) == [["11"], ["12"]]


def test_anonymous_worksheet_matches_by_id_or_group():
    header = "Identifier,Status,Group,Grade,Maximum grade\n"
    write_files(
        ".", {"worksheet.csv": header + "Participant 11,-,Red,,3\nParticipant 12,-,Blue,,3\n"}
    )
    assert match_member_ids(("Red-Participant", "11"), ("Blue", "11")) == [["11"], ["12"]]
    assert match_member_ids(("Green", "11")) == [[]]


def test_ambiguous_submitter_matches_no_member():
    write_worksheet(*TEAM_ROWS, format_row(16, "Student Six", "Team Blue"))
    assert match_member_ids(("Team Gold", "13")) == [
        []
    ]  # neither a group nor the name of member 13
    assert match_member_ids(("Team Blue", "1")) == [[]]  # two groups match
    assert match_member_ids(("Team Red", "1"), ("Team Red", "2"), ("Team Green", "3")) == [
        [],
        [],
        ["15"],
    ]
    assert match_member_ids(("Team Red", "1"), ("Student One", "11")) == [[], []]
    assert match_member_ids(("Student One", "99")) == [[]]


def test_name_mismatch_waits_for_person_before_grade_and_feedback(purelr):
    export = "\ufeffIdentifier,Full name,Grade,Maximum grade\r\nParticipant 13,Student One,,3\r\n"
    write_files(".", {"worksheet.csv": export})
    result = grade_files(
        purelr, make_download(**{"Red_13": CORRECT_ANSWERS}), "--gradebook", "worksheet.csv"
    )
    assert read_utf8("marks/gradebook.csv") == export and not Path("marks/feedback.zip").exists()
    assert "Red (13): owner in doubt: only its number fits Student One" in result.err
    release_totals(purelr)
    assert read_utf8("final/gradebook.csv") == export.replace(",,3", ",3,3")
    assert list(read_zip("final/feedback.zip")) == ["Red_13_assignsubmission_file/feedback.txt"]


def test_name_mismatch_does_not_displace_matching_submitter():
    write_worksheet(format_row(11, "One"))
    assert match_member_ids(("Red", "11"), ("One", "11")) == [[], ["11"]]


def test_feedback_zip_without_worksheet_reuses_directory_names(purelr):
    paths = [
        "Default group_assignsubmission_file/hw.py",
        "One_1_11_assignsubmission_file_hw.py",
        "Team A-Student Two_12_assignsubmission_file_/hw.py",
        "Team Red_13_assignsubmission_file/hw.py",
    ]
    result = grade_files(purelr, dict.fromkeys(paths, CORRECT_ANSWERS))
    assert list(read_zip("marks/feedback.zip")) == [
        "One 1_11_assignsubmission_file_/feedback.txt",
        "Team A-Student Two_12_assignsubmission_file_/feedback.txt",
        "Team Red_13_assignsubmission_file/feedback.txt",
    ]
    assert "feedback of Default group." in result.err and "gradebook.csv" not in result.err


@pytest.mark.parametrize(
    ("language", "late_status", "draft_status", "yes", "no"),
    [
        ("en", "Submitted for grading - 2 days late", "Draft (not submitted)", "Yes", "No"),
        (
            "de",
            "Zur Bewertung abgegeben - 2 Tage später",
            "Entwurf (nicht abgegeben)",
            "Ja",
            "Nein",
        ),
        (
            "fr",
            "Remis pour évaluation - en retard de 2 jours",
            "Brouillon (non remis)",
            "Oui",
            "Non",
        ),
    ],
)
def test_late_row_is_filled_but_draft_and_locked_rows_are_not(
    purelr, language, late_status, draft_status, yes, no
):
    write_worksheet(
        format_row(11, "One", status=late_status, can_change=yes),
        format_row(12, "Two", status=draft_status, can_change=yes),
        format_row(13, "Three", grade_cell="1.50", can_change=no),
        format_row(14, "Four", can_change=yes),
        language=language,
    )
    files = make_download(
        One_11=CORRECT_ANSWERS,
        Two_12=CORRECT_ANSWERS,
        Three_13=CORRECT_ANSWERS,
        Four_14=CORRECT_ANSWERS,
    )
    result = grade_files(purelr, files, "--gradebook", "worksheet.csv")
    assert read_uploaded_grades() == ["3", "", "1.50", "3"] and set(read_totals().values()) == {"3"}
    kinds = {name: flag_text.split(":")[0] for name, flag_text in read_flags().items()}
    assert kinds == {
        "One (11)": "late",
        "Two (12)": "draft",
        "Three (13)": "locked",
        "Four (14)": "",
    }
    assert "Two (12): draft" in result.err and "Three (13): locked" in result.err


def test_draft_with_manual_adjustment_is_uploaded(purelr):
    write_worksheet(format_row(12, "Two", status="Draft (not submitted)"))
    grade_files(purelr, make_download(Two_12=CORRECT_ANSWERS), "--gradebook", "worksheet.csv")
    release_totals(purelr)
    assert (read_uploaded_grades(), read_uploaded_grades("final")) == ([""], ["3"])


@pytest.mark.parametrize(
    ("language", "date", "is_warned"),
    [
        ("en", '"Monday, 4 January 2027, 9:00 AM"', False),
        ("de", '"Montag, 4. Januar 2027, 09:00"', True),
        ("fr", '"lundi 4 janvier 2027, 09:00"', True),
        ("de", "-", False),
    ],
)
def test_dates_and_comments_are_uploaded_unchanged(purelr, language, date, is_warned):
    comment = '"- Gut, aber\n=kurz "'
    export = write_worksheet(
        format_row(11, "One", grade_cell="1.25", date=date, comment=comment), language=language
    )
    result = grade_files(
        purelr, make_download(One_11=CORRECT_ANSWERS), "--gradebook", "worksheet.csv"
    )
    assert read_utf8("marks/gradebook.csv") == export.replace("1.25", "3")
    assert ("cannot read back its own dates" in result.err) == is_warned


def test_directory_that_fits_student_and_group_is_decided_by_other_directories():
    write_worksheet(format_row(11, "One", "Red"), format_row(12, "Two", "One"))
    assert match_member_ids(("One", "11")) == [[]]
    assert match_member_ids(("One", "11"), ("Red", "5")) == [["12"], ["11"]]
    assert match_member_ids(("One", "11"), ("Two", "12")) == [["11"], ["12"]]


def test_groups_with_same_directory_name_are_not_matched_as_anonymous_participants():
    header = "Identifier,Status,Group,Grade,Maximum grade\n"
    rows = "Participant 11,-,A B,,3\nParticipant 12,-,A_B,,3\n"
    write_files(".", {"worksheet.csv": header + rows})
    assert match_member_ids(("A B", "12"), ("A B", "11")) == [[], []]


def test_anonymous_directories_match_although_named_unlike_identifier():
    header = "Tunnus,Tila,Arvosana,Enintään\n"
    write_files(".", {"worksheet.csv": header + "Henkilö 11,a,,3\nHenkilö 12,a,,3\n"})
    assert match_member_ids(("Osallistuja", "11"), ("Osallistuja", "12")) == [["11"], ["12"]]


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("is_blind", [False, True])
def test_second_column_is_name_only_without_blind_marking(language, is_blind):
    participants = [Participant(number, f"Student {number}") for number in range(11, 17)]
    for days_late, participant in enumerate(participants):
        participant.days_late = days_late
    site = MoodleSite(participants, language=language, is_blind=is_blind)
    write_files(".", {"worksheet.csv": site.export_worksheet()})
    assert read_gradebook("worksheet.csv").members["12"].name == ("" if is_blind else "Student 12")


def test_unlisted_language_waits_for_person_and_shows_status(purelr):
    participants = [Participant(number, f"Student {number}") for number in range(11, 16)]
    site = MoodleSite(participants, language="fi")
    result = grade_site(purelr, site)
    assert read_utf8("marks/gradebook.csv") == site.export_worksheet()
    assert read_csv_rows("marks/marks.csv")[0]["answer"].startswith(
        'status in doubt: Tila is "Palautettu", Muutettavissa is "Kyllä".'
    )
    assert "status is in doubt for 5 students" in result.err
    assert "status is in doubt" not in release_totals(purelr).err


def test_work_whose_row_says_no_submission_waits_for_person(purelr):
    write_worksheet(format_row(11, "One", status="No submission - Assignment is overdue"))
    grade_files(purelr, make_download(One_11=CORRECT_ANSWERS), "--gradebook", "worksheet.csv")
    assert read_uploaded_grades() == [""] and "status in doubt" in read_flags()["One (11)"]


def test_group_name_does_not_supply_status(purelr):
    participant = Participant(11, "One", Group(5, "Submitted for grading"), state="draft")
    site = MoodleSite([participant], language="fi", has_teams=True)
    grade_site(purelr, site)
    assert read_utf8("marks/gradebook.csv") == site.export_worksheet()


@pytest.mark.parametrize("version", [(5, 2), (5, 3)])
@pytest.mark.parametrize("language", ["en", "de"])
def test_zero_replaces_earlier_grade_in_every_version(purelr, version, language):
    site = MoodleSite([Participant(11, "One", grade=2)], version=version, language=language)
    result = grade_site(purelr, site, code=INCORRECT_DOUBLE)
    site.import_worksheet("marks/gradebook.csv", ignore_modified=True)
    assert site.participants[0].grade == 0 and "Moodle stores that as 0" in result.err


def test_printed_upload_order_is_the_one_that_imports_grades(purelr):
    site, reversed_site = (MoodleSite([Participant(11, "One")]) for _ in range(2))
    result = grade_site(purelr, site)
    assert "upload gradebook.csv to Moodle first, and feedback.zip after it" in result.err
    site.import_worksheet("marks/gradebook.csv")
    site.import_feedback_zip("marks/feedback.zip")
    reversed_site.import_feedback_zip("marks/feedback.zip")
    reversed_site.import_worksheet("marks/gradebook.csv")
    assert (site.participants[0].grade, reversed_site.participants[0].grade) == (3, None)


@pytest.mark.parametrize("language", LANGUAGES)
def test_scale_is_named_as_cause_of_rejection(language):
    site = MoodleSite([Participant(11, "One")], language=language, scale=("1", "2", "3"))
    write_files(".", {"worksheet.csv": site.export_worksheet()})
    with pytest.raises(ValueError, match="is graded with a scale"):
        read_gradebook("worksheet.csv")


def test_unknown_column_outside_group_position_is_not_group_column():
    header = "ID,Name,Status,Tutor,Raum,Bewertung,Bestwertung\n"
    write_files(".", {"worksheet.csv": header + "Teilnehmer/in 11,One,-,Red,A,,3\n"})
    assert match_member_ids(("Red", "5")) == [[]]


def test_varying_numeric_column_is_not_maximum():
    header = "ID,Name,Semester,Matrikel,Status,Bewertung,Bestwertung\n"
    participant_rows = "Teilnehmer/in 11,One,1,501,-,,3\nTeilnehmer/in 12,Two,2,502,-,,3\n"
    write_files(".", {"worksheet.csv": header + participant_rows})
    gradebook = read_gradebook("worksheet.csv")
    assert (gradebook.grade_column, gradebook.max_points) == (5, 3)


def test_english_columns_are_detected_at_any_position():
    header = "Identifier,Full name,Grade can be changed,Last modified (grade),Grade,Maximum grade\n"
    write_files(".", {"worksheet.csv": header + "Participant 11,One,No,4. Januar,,3\n"})
    member = read_gradebook("worksheet.csv").members["11"]
    assert member.is_read_only and member.has_localized_date


def test_name_is_escaped_in_worksheet_without_dates():
    export = "Identifier,Full name,Grade,Maximum grade\r\nParticipant 11,=1+1,,3\r\n"
    write_files(".", {"worksheet.csv": export})
    assert read_gradebook("worksheet.csv").to_csv({}) == "\ufeff" + export.replace("=", "'=")
