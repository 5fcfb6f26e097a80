"""A model of a Moodle assignment's exports and imports. It imports nothing from purelr.

It follows the behavior of these files in mod/assign: classes/downloader.php, gradingtable.php,
feedback/file/importziplib.php and feedback/offline/locallib.php. It does not model 4.1.0 to 4.1.4,
4.2.0 or 4.2.1, which export a team's directory with an id that they do not import.
"""

import csv
import io
import re
import zipfile
from dataclasses import dataclass, field
from typing import NamedTuple

LABEL_KEYS = (
    "id", "name", "email", "status", "opens", "due", "cutoff", "group", "marker", "grade",
    "maximum", "scale", "workflow", "can_change", "submitted_on", "graded_on", "comments",
    "participant", "default_group", "new", "draft", "reopened", "submitted", "late", "yes", "no",
    "date", "decimal_separator",
)  # fmt: skip
# The labels of "pl" and "fi" are synthetic. They stand for languages that purelr does not list: one
# that has a listed title for the status, and one that has not.
LANGUAGES = {
    language: dict(zip(LABEL_KEYS, labels.split("|"), strict=True))
    for language, labels in {
        "en": "Identifier|Full name|Email address|Status|Allow submissions from|Due date|"
        "Cut-off date|Group|Marker|Grade|Maximum grade|Scale|Marking workflow state|"
        "Grade can be changed|Last modified (submission)|Last modified (grade)|Feedback comments|"
        "Participant |Default group|No submission|Draft (not submitted)|Reopened|"
        "Submitted for grading|{} days late|Yes|No|Monday, 4 January 2027, 9:00 AM|.",
        "de": "ID|Name|E-Mail|Status|Beginn|Fällig|Ende|Gruppe|Bewerter/in|Bewertung|Bestwertung|"
        "Skala|Ablauf|Änderbar|Geändert (Abgabe)|Geändert (Bewertung)|Kommentar|Teilnehmer/in|"
        "Standard-Gruppe|Keine Abgabe|Entwurf (nicht abgegeben)|Erneut geöffnet|"
        "Zur Bewertung abgegeben|{} Tage zu spät|Ja|Nein|Montag, 4. Januar 2027, 09:00|,",
        "pl": "Identyfikator|Nazwisko|E-mail|Status|Od|Termin|Koniec|Grupa|Oceniający|Ocena|"
        "Maksimum|Skala|Etap|Zmienna|Zmiana (praca)|Zmiana (ocena)|Komentarz|Uczestnik |"
        "Grupa domyślna|Brak|Szkic|Otwarte|Przesłane|{} dni po|Tak|Nie|4 stycznia 2027, 09:00|,",
        "fi": "Tunnus|Nimi|Sähköposti|Tila|Alkaa|Määräaika|Päättyy|Ryhmä|Arvioija|Arvosana|"
        "Enintään|Asteikko|Vaihe|Muutettavissa|Muokattu (palautus)|Muokattu (arvosana)|Palaute|"
        "Osallistuja |Oletusryhmä|Ei palautusta|Luonnos|Avattu|Palautettu|{} päivää myöhässä|"
        "Kyllä|Ei|4. tammikuuta 2027, 09.00|,",
    }.items()
}


class Group(NamedTuple):
    id: int
    name: str


@dataclass
class Participant:
    id: int
    name: str
    group: Group | None = None
    state: str = "submitted"  # or "new", "draft" or "reopened"
    days_late: int = 0
    is_locked: bool = False
    grade: float | None = None
    comment: str = ""
    is_modified_since_export: bool = False
    feedback_texts: list = field(default_factory=list)

    def get_feedback_headlines(self):
        """Return the line with the total from each feedback file received."""
        return [text.splitlines()[1] for text in self.feedback_texts]


@dataclass
class MoodleSite:
    participants: list
    version: tuple = (5, 3)
    language: str = "en"
    max_grade: float = 3
    scale: tuple = ()
    has_teams: bool = False
    is_blind: bool = False
    is_flat: bool = False
    has_email: bool = False
    has_overrides: bool = False
    has_workflow: bool = False
    has_marker: bool = False  # takes effect only with `has_workflow`

    @property
    def labels(self):
        return LANGUAGES[self.language]

    @property
    def uses_group_ids(self):
        return self.has_teams and self.version >= (4, 1)

    def get_group_name(self, participant):
        return participant.group.name if participant.group else self.labels["default_group"]

    def get_owner(self, participant):
        """Return the (name, id or None) in the directory name for the work of `participant`."""
        name = self.labels["participant"].strip() if self.is_blind else participant.name
        owner_id = participant.id
        if self.uses_group_ids:
            name = self.get_group_name(participant)
            owner_id = participant.group and participant.group.id
        elif self.has_teams:
            name = f"{self.get_group_name(participant)}-{name}"
        return re.sub(r"""[&<>"`|':\\/]""", "", name.replace("_", " ")), owner_id

    def export_paths(self):
        """Return a participant for each path in the download."""
        separator = "_" if self.is_flat else "/" if self.version >= (4, 1) else "_/"
        paths = {}
        for participant in self.participants:
            if participant.state != "new":
                prefix = "_".join(str(part) for part in self.get_owner(participant) if part)
                paths[f"{prefix}_assignsubmission_file{separator}hw.py"] = participant
        return paths

    def format_number(self, value):
        return (
            "" if value is None else f"{value:.2f}".replace(".", self.labels["decimal_separator"])
        )

    def export_cells(self, participant):
        """Return the worksheet's cells for `participant`, by the key of the column's label."""
        labels = self.labels
        cells = {"id": f"{labels['participant']}{participant.id}"}
        if not self.is_blind:
            cells["name"] = participant.name
            if self.has_email:
                cells["email"] = f"s{participant.id}@example.com"
        cells["status"] = labels[participant.state]
        if participant.days_late:
            cells["status"] += " - " + labels["late"].format(participant.days_late)
        if self.has_overrides:
            cells |= {"opens": "", "due": labels["date"], "cutoff": ""}
        if self.has_teams:
            cells["group"] = self.get_group_name(participant)
        if self.has_workflow and self.has_marker:
            cells["marker"] = "Marker One"
        cells["grade"] = self.format_number(participant.grade)
        if self.scale:
            cells["grade"] = "" if participant.grade is None else self.scale[0]
            cells["scale"] = "\n".join(self.scale)
        else:
            cells["maximum"] = self.format_number(self.max_grade)
        if self.has_workflow:
            cells["workflow"] = "abc"
        cells["can_change"] = labels["no" if participant.is_locked else "yes"]
        cells["submitted_on"] = "-" if participant.state == "new" else labels["date"]
        cells["graded_on"] = "-" if participant.grade is None else labels["date"]
        cells["comments"] = participant.comment
        return cells

    def export_worksheet(self):
        rows = [self.export_cells(participant) for participant in self.participants]
        buffer = io.StringIO()
        header = [self.labels[key] for key in rows[0]]
        csv.writer(buffer).writerows([header, *(row.values() for row in rows)])
        return "\ufeff" + buffer.getvalue()

    def import_worksheet(self, path, ignore_modified=False):
        """Store the grades and comments of the rows in the file `path` that Moodle accepts."""
        labels = self.labels
        participants = {f"{labels['participant']}{item.id}": item for item in self.participants}
        with open(path, encoding="utf-8-sig", newline="") as file:
            rows = list(csv.DictReader(file))
        for row in rows:
            participant = participants[row[labels["id"]]]
            # Only an English date can be parsed. Any other counts as older than every change.
            has_valid_date = row[labels["graded_on"]] == LANGUAGES["en"]["date"]
            is_stale = participant.is_modified_since_export or (
                participant.grade is not None and not has_valid_date
            )
            if is_stale and not ignore_modified:
                continue
            participant.comment = row[labels["comments"]]
            cell = row[labels["grade"]].replace(labels["decimal_separator"], ".")
            if not cell or participant.is_locked or not 0 <= float(cell) <= self.max_grade:
                continue
            if float(cell) != participant.grade and (float(cell) or self.version < (5, 3)):
                participant.grade = round(float(cell), 5)  # the precision of the database column
                participant.is_modified_since_export = True

    def import_feedback_zip(self, path):
        """Give each file in the zip at `path` to the participants whom its directory denotes."""
        min_part_count = 4 if self.version >= (4, 1) else 5
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                parts = name.split("/")[0].split("_", 4)
                if len(parts) < min_part_count or parts[2:4] != ["assignsubmission", "file"]:
                    continue
                for participant in self.participants:
                    owner = participant.group if self.uses_group_ids else participant
                    if owner and str(owner.id) == parts[1]:
                        participant.feedback_texts.append(archive.read(name).decode())
                        participant.is_modified_since_export = True
