"""Serve the assignment's files from memory. An answer can open no others, but a package's own.

So they are found from any working directory, and a student's edited copy has no effect. What a
library writes for an answer, as `savefig` and `to_csv` do, stays in memory too.
"""

from __future__ import annotations

import builtins
import io
import os

from .access_policy import SandboxViolation, is_called_by_student

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .access_policy import Patch


class VirtualFileSystem:
    """Files in memory, with patches that redirect `open` and `os.path` to them."""

    def __init__(self, contents_by_name: dict[str, bytes]) -> None:
        self.contents_by_name = contents_by_name
        self.written_contents: dict[str, bytes] = {}  # by path
        self.intercepts_writes = False  # not while packages are imported and write their caches
        self.is_readable: Callable[[object], bool] = lambda path: False  # of a path on the disk
        self.real_open = builtins.open

    def make_patches(self) -> list[Patch]:
        """Return patches that redirect `open`, `os.path.exists` and `isfile` to virtual files.

        Apply the patches before importing NumPy, which keeps its own reference to `open`.
        """

        def open_file(file: Any, mode: str = "r", *args: Any, **kwargs: Any) -> Any:
            """Open a virtual file, or else call the real `open` for a library or trusted code.

            Raise SandboxViolation if student code opens any other file or uses a write mode.
            """
            content = self.find_file_content(file)
            is_read_mode = set(mode) <= set("rbt")
            if content is not None and is_read_mode:
                return wrap_stream(NamedBytesIO(content, file), mode, *args, **kwargs)
            is_write = not is_read_mode and isinstance(file, str | os.PathLike)
            # Compiled code has no frame, so a package's call may look like the student's.
            if is_called_by_student() and (is_write or not self.is_readable(file)):
                raise SandboxViolation(self.format_violation_message())
            if is_write and self.intercepts_writes:
                stream = WritableFile(file, mode, self.written_contents)
                return wrap_stream(stream, mode, *args, **kwargs)
            return self.real_open(file, mode, *args, **kwargs)  # the sandbox may refuse it

        def wrap_path_predicate(path_exists: Callable[[Any], bool]) -> Callable[[Any], bool]:
            """Wrap `path_exists` so that it is also true for the path of a virtual file."""
            return lambda path: self.find_file_content(path) is not None or path_exists(path)

        patches: list[Patch] = [(builtins, "open", open_file), (io, "open", open_file)]
        for name in ("exists", "isfile"):
            patches.append((os.path, name, wrap_path_predicate(getattr(os.path, name))))
        return patches

    def find_file_content(self, path: object) -> bytes | None:
        """Return the content of the assignment's file whose name is the longest suffix of `path`.

        Leading directories are ignored, because they may be those of the student's own machine,
        such as /content. If there is no such file, return what was written to `path`, or None.
        """
        if not isinstance(path, str | os.PathLike):
            return None
        posix_path = "/" + os.fsdecode(path).replace("\\", "/")
        names = [
            name
            for name in self.contents_by_name
            if posix_path.endswith("/" + name.replace("\\", "/"))
        ]
        return (
            self.contents_by_name[max(names, key=len)]
            if names
            else self.written_contents.get(normalize_path(path))
        )

    def format_violation_message(self) -> str:
        if not self.contents_by_name:
            return "open() is not allowed. Use the function's arguments."
        names = ", ".join(self.contents_by_name)
        return f"open() can only read the files of this assignment: {names}."


class NamedBytesIO(io.BytesIO):
    """An in-memory stream that has a `name`, as a real file object does."""

    def __init__(self, content: bytes, path: Any) -> None:
        super().__init__(content)
        self.name = os.fspath(path)


class WritableFile(NamedBytesIO):
    """An in-memory file that stores its content in `written_contents` when it is closed."""

    def __init__(self, path: Any, mode: str, written_contents: dict[str, bytes]) -> None:
        self.key, self.written_contents = normalize_path(path), written_contents
        super().__init__(b"" if "w" in mode else written_contents.get(self.key, b""), path)
        self.seek(0, os.SEEK_END if "a" in mode else os.SEEK_SET)

    def close(self) -> None:
        if not self.closed:
            self.written_contents[self.key] = self.getvalue()
        super().close()


def normalize_path(path: Any) -> str:
    return os.path.abspath(os.fsdecode(path))


def wrap_stream(
    stream: NamedBytesIO,
    mode: str,
    buffering: int = -1,
    encoding: str | None = None,
    errors: str | None = None,
    newline: str | None = None,
    **unused: object,
) -> NamedBytesIO | io.TextIOWrapper:
    """Return `stream` as the binary or text file that `open` would return for these arguments.

    The default encoding is UTF-8 on every system, so that scores do not depend on the locale.
    """
    if "b" in mode:
        return stream
    encoding = "utf-8" if encoding in (None, "locale") else encoding
    return io.TextIOWrapper(stream, encoding, errors, newline)
