"""Write a file or a directory completely or not at all, and never over an input."""

from __future__ import annotations

__lazy_modules__ = ["pathlib", "shutil"]  # `fit` writes no directory, and these are slow to import

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def reject_input_overwrite(path: str, *inputs: str | int) -> None:
    """Raise ValueError if `path` is the same file as one of `inputs`: paths or file descriptors."""
    for source in inputs:
        if os.path.exists(path) and os.path.exists(source) and os.path.samefile(path, source):
            raise ValueError(f"writing {path} would replace an input. Use another name.")


def write_file(path: str, content: str | bytes, runnable: bool = False) -> None:
    """Write `content` to `path` atomically, keeping the permissions of any existing file.

    If `runnable`, also make the file executable.
    """
    target = os.path.realpath(path)
    if os.path.exists(target) and not os.path.isfile(target):
        raise ValueError(f"{path} is a folder or a device. Give the name of a file to write.")
    temporary_path = f"{target}.{os.getpid()}.part"
    try:
        with open(temporary_path, "xb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
        mode = os.stat(target if os.path.exists(target) else temporary_path).st_mode
        os.chmod(temporary_path, mode | 0o111 if runnable else mode)
        os.replace(temporary_path, target)
    except OSError as error:
        reason = error.strerror
        if os.name == "nt" and isinstance(error, PermissionError) and os.path.exists(target):
            reason = "it cannot be replaced. If it is open in another program, close it there"
        raise OSError(error.errno, reason, path) from None
    finally:
        if os.path.exists(temporary_path):
            os.remove(temporary_path)


def require_empty_directory(path: str) -> None:
    """Raise ValueError unless `path` is an empty, writable directory, or can be created as one."""
    if os.path.exists(path) and os.listdir(path):
        raise ValueError(f"{path} is not empty. Use a new folder, so that no mark is replaced.")
    ancestor = find_existing_ancestor(path)
    if not ancestor.is_dir() or not os.access(ancestor, os.W_OK):
        raise ValueError(f"{path} cannot be written. Choose another folder.")


def find_existing_ancestor(path: str) -> Path:
    """Return `path` itself if it exists, and otherwise its nearest parent that does."""
    target = Path(path).resolve()
    return next(ancestor for ancestor in [target, *target.parents] if ancestor.exists())


@contextmanager
def stage_output_directory(path: str) -> Iterator[Path]:
    """Yield a temporary directory, whose files are moved to `path` if the `with` block succeeds.

    `path` must be absent or empty. The temporary directory is always removed.
    """
    require_empty_directory(path)  # another process may have used it since the first check
    temporary_directory = find_existing_ancestor(path) / f".purelr-{os.getpid()}.part"
    temporary_directory.mkdir()
    try:
        yield temporary_directory
        if os.path.exists(path):  # it may be the working directory, so it must not be replaced
            for child in list(temporary_directory.iterdir()):
                child.rename(Path(path, child.name))
        else:
            Path(path).resolve().parent.mkdir(parents=True, exist_ok=True)
            temporary_directory.rename(Path(path).resolve())
    finally:
        shutil.rmtree(temporary_directory, ignore_errors=True)
