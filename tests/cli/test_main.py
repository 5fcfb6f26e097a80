import re
import subprocess
import sys

from support import ROOT, get_error_message


def test_version_matches_newest_changelog_entry(purelr):
    changelog = (ROOT / "purelr/CHANGELOG.md").read_text(encoding="utf-8")
    newest = re.search(r"\d+\.\d+\.\d+", changelog)[0]
    assert purelr("--version") == (0, f"purelr {newest}\n", "")


def test_unknown_command_lists_known_commands(purelr):
    assert 'no command "terminal". Choose from: tour, fit' in get_error_message(purelr("terminal"))


def test_handout_copy_offers_only_its_commands(purelr):
    purelr("handout", "hw", "--assignment", ROOT / "exercises/instructors/homework.py")

    def run_bundle(*arguments):
        command = [sys.executable, "-I", "purelr.pyz", *arguments]
        return subprocess.run(command, cwd="hw", capture_output=True, text=True)

    assert re.findall(r"(?m)^  (\w+)", run_bundle().stdout) == ["check", "hint"]
    rejected = run_bundle("handout", "x", "--solutions")
    assert rejected.returncode == 2 and "Choose from: check, hint." in rejected.stderr
