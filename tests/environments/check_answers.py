"""A script that test_interpreters.py runs both in CPython and in Pyodide.

Each argument is an answer to the exercise `dot`. For each, it prints [status, message] as JSON.
"""

import json
import sys

from purelr.course import ASSIGNMENT
from purelr.grading.authoring.build import build_spec
from purelr.grading.pipeline import check_submission
from purelr.grading.policy import Policy
from purelr.grading.sandbox.local import LocalRunner
from purelr.grading.sandbox.process import ProcessRunner
from purelr.grading.submission.files import SourceFile

if __name__ == "__main__":
    runner_factory = LocalRunner if sys.platform == "emscripten" else ProcessRunner
    spec = build_spec(ASSIGNMENT)
    for answer in sys.argv[1:]:
        sources = [SourceFile("a.py", answer.encode())]
        [verdict] = check_submission(spec, sources, runner_factory, Policy(only="dot")).verdicts
        print(json.dumps([verdict.status, verdict.message]))
