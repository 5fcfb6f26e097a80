"""Tell the student, and the person who decides, where an answer is that was not scored."""

import re

from ..scoring.scores import OverlookedAnswer, PendingReason, Status, Whereabouts
from .result import Message, Verdict

# What is true of the code at {location}, and what the student can do about it.
DESCRIPTIONS = {
    Whereabouts.REPLACED: (
        "{replacement_location} replaces {old_binding}.",
        "Python uses only the last one. Delete the one that you do not want, or rename it.",
    ),
    Whereabouts.CHANGED_DATA: (
        "{exercise} reads {name}, which {location} or a later line may change.",
        "Let those lines work on a copy, under another name.",
    ),
    Whereabouts.UNREACHABLE: (
        "{location} has code for {name}, but `raise NotImplementedError` stops it.",
        "",  # the explanation of the exception already says what to do
    ),
    Whereabouts.STATED: (
        "{location} may hold an answer to {exercise}, but it is not in the function.",
        "Put your answer in the function {exercise}.",
    ),
    Whereabouts.TEXT_CELL: (
        "{location} has code for {name}, but that is a text cell, so it is not run.",
        "Make it a code cell.",
    ),
    Whereabouts.ATTACHMENT: (
        "{location} has code for {name}, but that file is not run.",
        "Put your answer in your workbook.",
    ),
    Whereabouts.COMMENT: (
        "{location} has code for {name}, but it is in a comment.",
        "If that is your answer, remove the # signs.",
    ),
    Whereabouts.MISNAMED: (
        "{location} defines {name}, which is not spelled as {exercise} is.",
        "If that is your answer, name it {exercise}.",
    ),
    Whereabouts.NOT_EXECUTED: (
        "{location} has code for {name}, but it does not define the function that is checked.",
        "If that is your answer, give it a place of its own, with `def` at the start of the line.",
    ),
    Whereabouts.UNSEARCHED: (
        "There is no answer in the code. Look in: {location}.",
        "A person will look in your other files: {location}.",
    ),
}
ADVICE_KIND = "overlooked-answer"
KEPT_ADVICE_KINDS = ("part-scores", "trace")
NO_ANSWER_KINDS = ("no-function", "not-written", "unchanged")


def add_overlooked_answer(verdict: Verdict, overlooked: OverlookedAnswer) -> Verdict:
    """Return `verdict`, with messages and an `answer_text` that locate `overlooked`.

    They replace its headline and advice if `overlooked` is the first thing to fix.
    """
    old_binding = f"Python's own {overlooked.name}"
    if overlooked.location:  # the replacement is in the same file, so that is named once
        file_prefix = re.sub(r"(cell \d+, )?line \d+$", "", overlooked.replacement_location)
        old_binding = f"the {overlooked.name} of {overlooked.location.removeprefix(file_prefix)}"
    fields = overlooked._asdict() | {"exercise": verdict.name, "old_binding": old_binding}
    description, remedy = (text.format(**fields) for text in DESCRIPTIONS[overlooked.whereabouts])
    is_better = verdict.pending_reason == PendingReason.BETTER_VERSION
    if is_better:
        is_earlier = overlooked.whereabouts in (Whereabouts.REPLACED, Whereabouts.CHANGED_DATA)
        description += " The code did better before that." if is_earlier else " It does better."
    verdict = verdict._replace(answer_text=description)
    if not remedy:
        return verdict
    advice = list(map(Message, verdict.advice_kinds, verdict.advice))
    if is_better or (verdict.status == Status.ERROR and verdict.kind in NO_ANSWER_KINDS):
        verdict = verdict._replace(message=description, kind=overlooked.whereabouts, diagnosis=None)
        advice = [Message(ADVICE_KIND, remedy), *(m for m in advice if m.kind in KEPT_ADVICE_KINDS)]
    elif overlooked.whereabouts == Whereabouts.UNSEARCHED:
        advice.append(Message(ADVICE_KIND, remedy))
    else:
        advice += [Message(ADVICE_KIND, description), Message(ADVICE_KIND, remedy)]
    kinds, texts = zip(*advice, strict=True)
    return verdict._replace(advice=texts, advice_kinds=kinds)
