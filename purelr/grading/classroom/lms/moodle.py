"""Moodle: the directory names in its download, their owners, and its feedback paths."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from ....common.diagnostics import Diagnostic
from . import moodle_worksheet
from .gradebook import Gradebook, Lms, LmsFlag, Member
from .matching import GradebookMatch, ParsedPath, Submitter, make_failed_match, tokenize_name

# The id is a participant's. From Moodle 4.1, a team's directory has the group's id instead, and
# the directory of the students who are in no group has no id.
DIRECTORY_PATTERN = re.compile(
    r"(?P<name>.*?)(?:_(?P<id>\d+))?(?P<suffix>_assignsubmission_(?:file|onlinetext)_?)"
    r"(?P<file_name>.*)",
    re.DOTALL,
)

is_gradebook = moodle_worksheet.is_worksheet
parse_gradebook = moodle_worksheet.parse_worksheet


def parse_path(path: str, known_ids: Collection[str]) -> ParsedPath | None:
    """Return the submitter and the file name in `path`, or None if it lacks Moodle's format.

    `known_ids` is unused; the `Service` protocol requires it.
    """
    first_component, _, subpath = path.partition("/")
    match = DIRECTORY_PATTERN.fullmatch(first_component)
    if not match:
        return None
    submitter = Submitter(
        match["name"], Lms.MOODLE, match["id"] or "", directory_suffix=match["suffix"]
    )
    return ParsedPath(submitter, "/".join(filter(None, [match["file_name"], subpath])))


def normalize_name(name: str) -> str:
    """Return `name` without the punctuation that Moodle changes in a directory name.

    Each run of underscores and whitespace becomes one space. Case is preserved.
    """
    stripped_name = re.sub(r"""amp;|[&<>"`|':\\/]""", "", unicodedata.normalize("NFC", name))
    return " ".join(stripped_name.replace("_", " ").split())


def match_submitters(gradebook: Gradebook, submitters: Sequence[Submitter]) -> list[GradebookMatch]:
    """Return the match in `gradebook` of each of `submitters`: a participant, a team, or a failure.

    An assignment is for individuals or for teams, and a directory name does not say which. So the
    whole class is matched as individuals, and then with each possible team column. The hypothesis
    that explains the most names is used. If several do, a match fails unless they agree on it.
    """
    individual_matches = match_individuals(gradebook, submitters)
    hypotheses = [(sum(bool(match.members) for match in individual_matches), individual_matches)]
    for column in gradebook.possible_team_columns:
        teams = group_members_by_team(gradebook, column)
        team_matches, explained_count = [], 0
        for submitter, individual_match in zip(submitters, individual_matches, strict=True):
            match = match_team(teams, submitter, individual_match)
            team_matches.append(match)
            explained_count += bool(match.members) or normalize_name(submitter.name) in teams
        hypotheses.append((explained_count, team_matches))
    max_count = max(count for count, _ in hypotheses)
    best_hypotheses = [matches for count, matches in hypotheses if count == max_count]
    if len(best_hypotheses) == 1 and best_hypotheses[0] is individual_matches:
        return add_tentative_matches(gradebook, submitters, individual_matches)
    return [select_agreed_match(matches) for matches in zip(*best_hypotheses, strict=True)]


def select_agreed_match(matches: Sequence[GradebookMatch]) -> GradebookMatch:
    """Return the last of `matches` if all have the same member ids, or else a failed match."""
    if len({tuple(member.id for member in match.members) for match in matches}) > 1:
        return make_failed_match("it could be the work of a student or of a group")
    return matches[-1]


def match_individuals(
    gradebook: Gradebook, submitters: Sequence[Submitter]
) -> list[GradebookMatch]:
    """Match each of `submitters` to the participant with the same id and a compatible name.

    The id alone is not enough, because it may be a group's.
    """
    name_counts = Counter(submitter.name for submitter in submitters)
    matches = []
    for submitter in submitters:
        member = gradebook.members.get(submitter.id)
        if not member:
            matches.append(make_failed_match("this id or group is not in the gradebook"))
            continue
        identifier, second_cell, *_ = gradebook.rows[member.row_index]
        # Under blind marking, all directories have one name, usually that in "Participant 3001".
        is_blind = not member.name and (
            name_counts[submitter.name] > 1
            or are_names_compatible(identifier.strip().removesuffix(member.id), submitter.name)
        )
        if is_blind or are_names_compatible(member.name or second_cell, submitter.name):
            matches.append(GradebookMatch((member,)))
        else:
            reason = "it is no group of the gradebook, and its number is another student's"
            matches.append(make_failed_match(reason))
    return matches


def are_names_compatible(member_name: str, submitter_name: str) -> bool:
    """Whether the tokens of `submitter_name` are a subset or a superset of those of `member_name`.

    A superset occurs up to Moodle 4.0, where a team member's directory is "Group name-Full Name".
    A name with no token, such as "#", is compatible only with itself.
    """
    member_tokens = set(tokenize_name(normalize_name(member_name)))
    submitter_tokens = set(tokenize_name(submitter_name))
    if not member_tokens or not submitter_tokens:
        return normalize_name(member_name) == normalize_name(submitter_name)
    return member_tokens <= submitter_tokens or submitter_tokens <= member_tokens


def group_members_by_team(gradebook: Gradebook, column: int) -> dict[str, list[Member]]:
    """Return the members, with `team` read from `column`, by normalized team name."""
    teams = defaultdict(list)
    for member in gradebook.members.values():
        if team := gradebook.rows[member.row_index][column].strip():
            teams[normalize_name(team)].append(replace(member, team=team))
    return dict(teams)


def match_team(
    teams: Mapping[str, Sequence[Member]], submitter: Submitter, individual_match: GradebookMatch
) -> GradebookMatch:
    """Match `submitter` to the members of one of `teams`, or return a failed match.

    Up to Moodle 4.0 each member has a directory, "Group name-Full Name". It matches the member of
    that team who is in `individual_match`.
    """
    name = normalize_name(submitter.name)
    if members := teams.get(name):
        if len({member.team for member in members}) > 1:
            return make_failed_match("several groups of the gradebook have a name like this one")
        member_names = ", ".join(member.name or member.id for member in members)
        return GradebookMatch(tuple(members), (Diagnostic(LmsFlag.TEAM, f"team: {member_names}"),))
    if not individual_match.members:
        return individual_match
    for hyphen in re.finditer("-", name):
        for member in teams.get(name[: hyphen.start()].strip(), ()):
            if member.id == submitter.id:
                return GradebookMatch((member,))
    return make_failed_match("it is no group of the gradebook")


def add_tentative_matches(
    gradebook: Gradebook, submitters: Sequence[Submitter], matches: Sequence[GradebookMatch]
) -> list[GradebookMatch]:
    """Return `matches`, with a tentative match for each submitter who has only a participant's id.

    The student may have changed their name, so a person decides. A participant who is in one of
    `matches` is not proposed.
    """
    matched_ids = {member.id for match in matches for member in match.members}
    updated_matches = list(matches)
    for index, submitter in enumerate(submitters):
        member = gradebook.members.get(submitter.id)
        if member and member.id not in matched_ids:
            label = member.name or gradebook.rows[member.row_index][0].strip()
            text = f"owner in doubt: only its number fits {label}, who would get this mark"
            updated_matches[index] = GradebookMatch((member,), (Diagnostic(LmsFlag.DRAFT, text),))
    return updated_matches


def get_feedback_path(submitter: Submitter, match: GradebookMatch | None) -> str | None:
    """Return the path in feedback.zip for `submitter`, or None if it has no id or `match` failed.

    The directory is named as in the download, because Moodle's importer reads the id as its
    exporter wrote it: a participant's or a group's. The importer takes the id from between the
    first two underscores, and older versions require the trailing one that they export.
    """
    if not submitter.id or (match is not None and not match.members):
        return None
    name = normalize_name(submitter.name)[:100]
    return f"{name}_{submitter.id}{submitter.directory_suffix}/feedback.txt"
