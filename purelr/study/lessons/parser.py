"""Convert the Markdown of a lesson to blocks.

A file starts with `# Title`, and a line that names the slides that it follows. The body has:

    ## Heading  One that starts with "Trap: " warns of a common mistake.
    Paragraph   A field {{expression}} is replaced by its value after all the examples have run.
    $$ formula  In plain text.
    ```source   Functions to list, as module.name.
    ```run      An example, shown as at the prompt. A statement that must fail ends in `# raises`.
    ```show     An expression on each line, such as figures.plot_least_squares_line(xs, ys).
                Its value is a block or a list of blocks.

The examples of a lesson share one namespace. Fields and `show` can use it, and also `figures`.
"""

import re
from types import ModuleType

from ...common.document import Formula, Heading, Paragraph, format_rounded_value
from ..blocks import LessonBlock, ReplTranscript
from ..repl import Namespace, run_statements
from ..resources import read_code_listing

BLOCK_PATTERN = re.compile(
    r"""
      ^```(?P<fence>\w+)\n (?P<code>.*?) ^```$
    | ^\#\#[ ] (?P<heading>[^\n]+)
    | ^\$\$[ ] (?P<formula>[^\n]+)
    | ^(?P<paragraph>\S.*?) (?=\n\n|\n?\Z)
    """,
    re.MULTILINE | re.DOTALL | re.VERBOSE,
)


def parse_lesson_body(body: str, figures: ModuleType) -> tuple[list[LessonBlock], Namespace]:
    """Run the examples in the Markdown `body`, and return (blocks, the examples' namespace).

    The expressions in `body` can refer to the module `figures` by that name.
    """
    matches = list(BLOCK_PATTERN.finditer(body))
    example_namespace: Namespace = {"__name__": "__main__"}
    # The examples run first, because a paragraph may use a variable that a later example defines.
    transcripts = {
        match: run_example(match["code"], example_namespace)
        for match in matches
        if match["fence"] == "run"
    }
    namespace = {**example_namespace, "figures": figures}
    blocks: list[LessonBlock] = []
    for match in matches:
        if match["fence"] == "run":
            blocks.append(transcripts[match])
        elif match["fence"] == "source":
            blocks += map(read_code_listing, match["code"].split())
        elif match["fence"] == "show":
            for expression in match["code"].splitlines():
                value = eval(expression, namespace)
                blocks += value if isinstance(value, list) else [value]
        elif match["heading"]:
            blocks.append(Heading(match["heading"]))
        elif match["formula"]:
            blocks.append(Formula([match["formula"]]))
        else:
            text = match["paragraph"].replace("\n", " ")
            blocks.append(Paragraph(interpolate_fields(text, namespace)))
    return blocks, example_namespace


def run_example(code: str, namespace: Namespace) -> ReplTranscript:
    """Run `code` in `namespace`, and return its transcript.

    Raise RuntimeError unless the statements that raise are exactly those marked `# raises`.
    """
    steps = []
    for source, output, raised in run_statements(code, namespace):
        should_raise = source.endswith("# raises")
        if raised != should_raise:
            raise RuntimeError(
                f"statement has {raised=}, but {should_raise=}:\n{source}\nOutput:\n{output}"
            )
        steps.append((source, output))
    return ReplTranscript(steps)


def interpolate_fields(text: str, namespace: Namespace) -> str:
    """Replace each {{expression}} in `text` by its rounded value in `namespace`."""

    def evaluate_field(field: re.Match[str]) -> str:
        """Evaluate the expression in `field`, and format its rounded value."""
        value_text = format_rounded_value(eval(field[1], namespace))
        return re.sub("^-", "\N{MINUS SIGN}", value_text)

    return re.sub("{{(.+?)}}", evaluate_field, text)
