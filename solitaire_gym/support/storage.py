"""Writing files so that nothing is lost: each one whole, and one writer at a time."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

FilePath = str | os.PathLike[str]


@contextmanager
def naming(path: FilePath) -> Iterator[None]:
    """Make an error of the system, such as a full disk, name this file."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None


def write_atomically(path: FilePath, data: bytes) -> None:
    """A kill or a full disk leaves the earlier file as it was. A link is followed."""
    with naming(path):
        if os.path.exists(path) and not os.path.isfile(path):  # A pipe cannot be replaced.
            Path(path).write_bytes(data)
            return
        target = Path(path).resolve()
        draft = target.with_name(f".{uuid.uuid4().hex}.partial")
        try:
            with draft.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def lock_of(path: FilePath) -> Path:
    """The hidden, empty file whose lock stands for this one."""
    target = Path(path).resolve()
    return target.with_name(f".{target.name}.lock")


@contextmanager
def exclusively(path: FilePath, refusal: str) -> Iterator[None]:
    """Be the only writer of a file, or raise `ValueError(refusal)`. A kill frees it too."""
    import filelock  # It takes longer to import than all of `solitaire-gym list`.

    lock = filelock.FileLock(lock_of(path))
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise ValueError(refusal) from None
    try:
        yield
    finally:
        lock.release()
