"""Folders for a backup or a restore in progress. Each holds a copy of the database, so none may outlive its process."""

import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_PREFIX = ".warpdrill-unfinished-"
_OTHER_FOLDERS = "backup-folders.txt"


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """It is locked while it is in use, and the system frees the lock of a process that is killed."""
    _sweep(parent)
    with tempfile.TemporaryDirectory(dir=parent, prefix=_PREFIX) as name, _locked(Path(name), fcntl.LOCK_SH):
        yield Path(name)


def remember_folder(data: Path, folder: Path) -> None:
    """So that `sweep_scratch_folders` also looks there. A full data disk must not stop a backup to another."""
    with suppress(OSError):
        if folder not in _other_folders(data):
            with (data / _OTHER_FOLDERS).open("ab") as listing:
                listing.write(bytes(folder) + b"\n")


def sweep_scratch_folders(data: Path) -> None:
    for parent in (data, data / "backups", *_other_folders(data)):
        _sweep(parent)


def _other_folders(data: Path) -> list[Path]:
    listing = data / _OTHER_FOLDERS
    return [Path(os.fsdecode(line)) for line in listing.read_bytes().splitlines()] if listing.exists() else []


def _sweep(parent: Path) -> None:
    with suppress(OSError):  # the folder may be on a disk that is gone
        for folder in parent.glob(f"{_PREFIX}*"):
            with suppress(OSError):
                # An empty one may be so new that it is not locked yet.
                if any(folder.iterdir()):
                    with _locked(folder, fcntl.LOCK_EX | fcntl.LOCK_NB):
                        shutil.rmtree(folder)


@contextmanager
def _locked(folder: Path, how: int) -> Iterator[None]:
    handle = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(handle, how)
        yield
    finally:
        os.close(handle)
