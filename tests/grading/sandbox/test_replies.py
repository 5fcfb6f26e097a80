"""Validation of a worker's replies and messages."""

import json
from typing import get_args

import pytest

from grading.sample_assignment import DOUBLE, get_default_spec, make_source_files
from purelr.grading.sandbox import replies
from purelr.grading.sandbox.job import build_job
from purelr.grading.sandbox.runner import AbortReason, ExecutionAborted, LoadDiagnosticKind
from purelr.grading.sandbox.runtime import protocol

EXCEPTION_INFO = {"text": "", "message": "", "cause": "", "location": "", "frames": []}
ANSWER_INFO = {
    "name": "double",
    "file_index": 0,
    "student_id": "",
    "dependencies": [],
    "parameters": [],
    "location": "",
    "rebindings": [],
    "later_uses": [],
}


def assert_counts_as_crash(parse, *arguments):
    assert pytest.raises(ExecutionAborted, parse, *arguments).value.reason == AbortReason.CRASH


def parse_load_reply_with(**fields):
    """Parse a valid load reply in which `fields` are replaced."""
    job, _ = build_job(get_default_spec(), make_source_files(DOUBLE))
    reply = {"answers": [], "diagnostics": [], "load_errors": {}, "stubs": [], "is_slow": False}
    return replies.parse_load_reply({**reply, "student_id": "", **fields}, job)


def test_protocol_literals_match_enums_and_schemas():
    assert {*get_args(protocol.DiagnosticKindValue)} == {*LoadDiagnosticKind}
    assert {*get_args(protocol.AbortReasonValue)} == {*AbortReason} - {AbortReason.CRASH}
    assert {*get_args(protocol.MessageKind)} == {*replies.MESSAGE_CONTENTS}


@pytest.mark.parametrize(
    "outcome",
    [
        {},
        [],
        {"value": 2**14_000},
        {"value": json.loads("[" * 70 + "]" * 70)},
        {"value": {"$": "range", "items": [0, 1, 1]}},
        {"value": {"$": "dict", "items": [1]}},
        {"value": [{"$": "set"}]},
        {"value": 1, "printed": 1},
        {"raises": "ValueError"},
        {"raises": "ValueError", "exception": {**EXCEPTION_INFO, "frames": [{}]}},
    ],
)
def test_parse_call_reply_treats_invalid_outcome_as_crash(outcome):
    assert_counts_as_crash(replies.parse_call_reply, [outcome], 1, False)


def test_parse_call_reply_truncates_and_escapes_text():
    reply = [{"unsupported": "\n" + "a" * 1000, "printed": "\n" * 1000}]
    assert replies.parse_call_reply(reply, 1, redact=False) == [
        {"unsupported": "\\n" + "a" * 599, "printed": "\n" * 600}
    ]


@pytest.mark.parametrize(
    "fields",
    [
        {"answers": [{**ANSWER_INFO, "name": "unknown"}]},
        {"answers": [{**ANSWER_INFO, "file_index": 1}]},
        {"answers": [{**ANSWER_INFO, "file_index": -1}]},
        {"diagnostics": [{"kind": "unknown", "text": ""}]},
        {"student_id": None},
    ],
)
def test_parse_load_reply_treats_invalid_field_as_crash(fields):
    assert_counts_as_crash(lambda: parse_load_reply_with(**fields))


def test_parse_load_reply_escapes_student_id_and_drops_duplicate_answers():
    load_result = parse_load_reply_with(student_id="zoë", answers=[ANSWER_INFO] * 2)
    assert (load_result.student_id, len(load_result.answers)) == ("zo\\xeb", 1)


@pytest.mark.parametrize(
    "fields",
    [
        {"kind": "unknown"},
        {"kind": "step"},
        {"kind": "abort", "content": {"reason": [], "location": "", "case_index": 0}},
        {"cpu_seconds": "1"},
    ],
)
def test_parse_message_treats_invalid_message_as_crash(fields):
    message = {"kind": "heartbeat", "content": None, "cpu_seconds": 1.0, **fields}
    assert_counts_as_crash(replies.parse_message, json.dumps(message).encode())
