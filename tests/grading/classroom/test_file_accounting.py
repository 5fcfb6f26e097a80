"""Every file of a random download belongs to its true owner, or is ignored for a reason."""

import random
from collections import Counter
from itertools import count
from typing import NamedTuple

import pytest

from grading.classroom_fixtures import CORRECT_ANSWERS, make_zip, write_files
from purelr.grading.classroom.merge_evidence import Merge
from purelr.grading.classroom.submission_discovery import find_submissions

NAMES = [
    "one", "One", "Student Two", ".NET Crew", "007", "7", "zoë", "三", "a.b", "x_1", "=1+1", "bin",
    "marks", "feedback", "Team-3", "o'four",
]  # fmt: skip
CODE_NAMES = ["workbook.py", "workbook.ipynb", "final.py", "draft (2).py", "hw_2027_01_04.py"]
OTHER_NAMES = ["essay.pdf", "grades.csv", "report.txt"]
GENERATED_PATHS = [".DS_Store", "._hw.py", ".ipynb_checkpoints/a.ipynb", "Thumbs.db"]
IGNORED_PATHS = {
    "export.csv": "Student,ID",
    ".gitignore": "*",
    "earlier/grades.csv": "student,score,max_score,flags",
    "earlier/report.txt": "Small: 1 of 1 student marked",
    "earlier/feedback/one.txt": "Small",
}
LAYOUTS = ["files", "directories", "Canvas", "Moodle", "flat Moodle", "course prefixes"]


class RandomDownload(NamedTuple):
    owners: dict  # the index of the student, or None, by path
    member_names: dict
    is_ambiguous: bool  # whether a refusal is acceptable


def generate_paths(rng, layout, name, index, file_ids):
    """Return the paths of one student's files in `layout`."""
    file_names = rng.sample(CODE_NAMES, rng.randint(1, 3))
    file_names += rng.sample(OTHER_NAMES, rng.randint(0, 3))
    if layout == "files":
        suffixes = [rng.choice([".py", ".ipynb", ".py.txt"]), ".pdf", "/essay.txt"]
        return [name + suffix for suffix in suffixes[: rng.randint(1, 3)]]
    if layout == "course prefixes":
        course = rng.choice(["cs_101", "cs_101", "cs_102", "math_205"])
        return [f"{course}_{20231 + index}_student{index}.py"]
    if layout == "Canvas":
        prefix = f"{name.lower()}{'_LATE' * (rng.random() < 0.1)}_{101 + index}"
        return [f"{prefix}_{next(file_ids)}_{file_name}" for file_name in file_names]
    prefix = {
        "directories": f"{name}/{rng.choice(['', 'hw/'])}",
        "Moodle": f"{name}_{3001 + index}_assignsubmission_file/",
        "flat Moodle": f"{name}_{3001 + index}_assignsubmission_file_",
    }[layout]
    if prefix.endswith("/"):
        file_names += rng.sample(GENERATED_PATHS, rng.randint(0, 2))
    return [prefix + file_name for file_name in file_names]


def generate_download(rng, layout, is_zip):
    names, file_ids = rng.sample(NAMES, rng.randint(4, 7)), count(5001)
    if not is_zip:  # a disk may ignore case
        names = list({name.lower(): name for name in names}.values())
    wrapper = rng.choice(["", "", "class/", ".hw 1/"])
    owners = {}
    for index, name in enumerate(names):
        for path in generate_paths(rng, layout, name, index, file_ids):
            owners[wrapper + path] = None if path.endswith(tuple(GENERATED_PATHS)) else index
    directory = rng.choice(["", wrapper])
    owners |= {directory + path: None for path in IGNORED_PATHS if rng.random() < 0.5}
    if any("earlier/" in path for path in owners):
        owners |= {directory + path: None for path in IGNORED_PATHS if "earlier/" in path}
    has_gradebook = rng.random() < 0.5
    gradebook_names = names if layout == "Canvas" else ["Other, Student"]
    member_names = {str(101 + index): name for index, name in enumerate(gradebook_names)}
    is_plain_wrapper = wrapper and not is_zip and layout in ("files", "directories")
    is_ambiguous = layout == "course prefixes" or is_plain_wrapper
    return RandomDownload(owners, member_names if has_gradebook else {}, is_ambiguous)


@pytest.mark.parametrize("is_zip", [False, True])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_file_has_its_expected_owner_or_an_ignore_reason(tmp_path, layout, is_zip):
    accepted_count = 0
    for seed in range(40):
        owners, member_names, is_ambiguous = generate_download(random.Random(seed), layout, is_zip)
        files = {}  # the last line of each is its path
        for path, owner in owners.items():
            texts = [text for name, text in IGNORED_PATHS.items() if path.endswith(name)]
            is_code = owner is not None and (".py" in path or ".ipynb" in path)
            files[path] = f"{CORRECT_ANSWERS if is_code else ''.join(texts)}\n{path}"
        download_path = tmp_path / f"{seed}{'.zip' * is_zip}"
        if is_zip:
            download_path.write_bytes(make_zip(files))
        else:
            write_files(download_path, files)
        try:
            download = find_submissions(str(download_path), ["double", "odd"], member_names)
        except ValueError as error:
            assert is_ambiguous and "answer the same exercise" in str(error), (seed, error)
            continue
        if any(item.merge == Merge.DOUBTFUL for item in download.submissions):
            assert is_ambiguous, seed  # a person decides
            continue
        accepted_count += 1
        actual_groups = [
            [file.read().decode().split("\n")[-1] for file in item.files if not file.ignore_reason]
            for item in download.submissions
        ]
        expected_groups = [
            [path for path, owner in owners.items() if owner == index]
            for index in set(owners.values()) - {None}
        ]
        assert sorted(map(sorted, actual_groups)) == sorted(map(sorted, expected_groups)), seed
        assert Counter(file.name for file in download.ignored_files if file.ignore_reason) == (
            Counter(path for path, owner in owners.items() if owner is None)
        ), seed
        assert download.student_file_count + len(download.ignored_files) == len(owners)
        assert len({item.student for item in download.submissions}) == len(expected_groups)
    assert accepted_count >= 10
