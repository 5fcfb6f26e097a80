"""Helpers that run a few lines of code against the sample assignment, with a runner alone."""

import json
import os
from contextlib import closing, contextmanager
from dataclasses import replace

import pytest

from grading.sample_assignment import get_default_spec, make_source_files
from purelr.grading.sandbox.local import LocalRunner
from purelr.grading.sandbox.process import ProcessRunner

AMPLE_TIMEOUT_SECONDS = 5
IMPORT_OS = "import random\nos = random._os\n"  # the sample assignment does not allow `import os`

with_both_runners = pytest.mark.parametrize("runner_factory", [ProcessRunner, LocalRunner])
requires_posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX rlimits and signals")


@contextmanager
def load_code(code, runner_factory=ProcessRunner, **spec_fields):
    """Yield a runner that has loaded `code`, its LoadResult, and its answers by name."""
    spec = replace(get_default_spec(), **spec_fields)
    with closing(runner_factory(spec, make_source_files(code))) as runner:
        load_result = runner.load_submission()
        yield runner, load_result, {answer.name: answer for answer in load_result.answers}


def call_answer(runner, answer, *arguments, reference_overrides=None):
    """Return the outcome of `answer` on one case."""
    [outcome] = runner.call_answer(
        answer, [list(arguments)], AMPLE_TIMEOUT_SECONDS, reference_overrides
    )
    return outcome


def get_outcome(code, *arguments, name="double", **options):
    """Load `code` and return the outcome of one call, which is double(3) by default."""
    with load_code(code, **options) as (runner, load_result, answers):
        assert name in answers, load_result
        return call_answer(runner, answers[name], *(arguments or [3]))


def get_return_value(code, *arguments, **options):
    """Return the value from `get_outcome`, and fail if the call returned none."""
    outcome = get_outcome(code, *arguments, **options)
    assert "value" in outcome, outcome
    return outcome["value"]


def get_load_diagnostics(code, **options):
    with load_code(code, **options) as (_, load_result, _):
        return load_result.diagnostics


def summarize_diagnostics(diagnostics):
    """Return the kind and the location of each diagnostic."""
    return [(diagnostic.kind, diagnostic.text.partition(": ")[0]) for diagnostic in diagnostics]


def make_notebook(*sources):
    """Return a notebook's JSON. Each of `sources` is code, or a pair of a cell type and a text."""
    pairs = [("code", source) if isinstance(source, str) else source for source in sources]
    cells = [{"cell_type": kind, "source": text.splitlines(keepends=True)} for kind, text in pairs]
    return json.dumps({"cells": cells})
