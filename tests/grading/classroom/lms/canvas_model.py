"""A model of Canvas's download and "Re-upload submissions". It imports nothing from purelr.

It follows the behavior of lib/content_zipper.rb and app/models/abstract_assignment.rb.
"""

import ast
import io
import json
import zipfile
from collections import defaultdict
from dataclasses import dataclass
from html.parser import HTMLParser


@dataclass
class CanvasSubmission:
    user_id: int
    user_name: str
    file_names: dict  # display names, by file id
    is_late: bool = False
    anonymous_id: str = ""  # set only under anonymous grading

    def export_paths(self):
        """Return the names of this submission's files in the download."""
        late = ["LATE"] if self.is_late else []
        if self.anonymous_id:
            prefix = "_".join([*late, "anon", self.anonymous_id])
        else:
            prefix = "_".join([self.user_name, *late, str(self.user_id)])
        return [f"{prefix}_{file_id}_{name}" for file_id, name in self.file_names.items()]


def import_feedback_zip(path, submissions):
    """Return the (display name, text) of each attachment that Canvas delivers, by user id.

    An attachment gets the display name of the student's own file, and is opened as that type.
    """
    attachments = defaultdict(list)
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            parts = [part for part in name.split("_") if part != "LATE"]
            is_anonymous = parts[0] == "anon"
            ids = parts[1:3] if is_anonymous else [part for part in parts if part.isdigit()][:2]
            for submission in submissions:
                owner_id = submission.anonymous_id if is_anonymous else str(submission.user_id)
                for file_id, display_name in submission.file_names.items():
                    if ids == [owner_id, str(file_id)] and not parts[-1].startswith("link"):
                        text = open_attachment(display_name, archive.read(name))
                        attachments[submission.user_id].append((display_name, text))
    return dict(attachments)


def open_attachment(display_name, content):
    """Return the text that a viewer for `display_name` shows. Assert that none of it is active."""
    match display_name.lower().rpartition(".")[2]:
        case "py":
            assert ast.parse(content).body == []  # as bytes, so that a declared encoding applies
            return read_comments(content.decode().removeprefix("# coding: utf-8\n"))
        case "ipynb":
            notebook = json.loads(content)
            [cell] = notebook["cells"]
            assert (notebook["nbformat"], cell["cell_type"], cell["outputs"]) == (4, "code", [])
            return read_comments("".join(cell["source"]))
        case "zip":
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                assert archive.namelist() == ["feedback.txt"]
                return archive.read("feedback.txt").decode()
        case "md":
            lines = content.decode().splitlines()
            assert all(line.startswith("    ") for line in lines if line)  # one code block
            return "".join(f"{line[4:]}\n" for line in lines)
        case "html":
            return read_preformatted_text(content.decode())
        case "txt":
            return content.decode()
    raise AssertionError(f"{display_name} cannot show text")


def read_comments(source):
    """Return the quoted comments of the Python `source`. Assert that it has no statement."""
    assert ast.parse(source).body == []
    lines = source.splitlines()
    assert all(line.startswith("# >") for line in lines)
    return "".join(f"{line[4:]}\n" for line in lines)


def read_preformatted_text(page):
    """Return the text in the <pre> of the HTML `page`. Assert that it contains no element."""
    tags, texts = [], []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append(tag)
    parser.handle_data = lambda text: texts.append((tags[-1:], text))
    parser.feed(page)
    assert tags == ["meta", "title", "pre"]
    return next(text for tag, text in texts if tag == ["pre"])
