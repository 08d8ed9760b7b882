"""Files are written whole or not at all, in the format that their extension names."""

import errno
import os
import secrets
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from rhg_graph.core.folders import typed_path
from rhg_graph.core.source_marks import is_spared, seal
from rhg_graph.errors import InputError


@contextmanager
def written_whole(path: str | Path) -> Iterator[Path]:
    """Yield a temporary path with the same extension, which replaces `path` on success."""
    target = check_destination(path)
    temporary = target.with_name(f".partial-{secrets.token_hex(6)}{Path(path).suffix}")
    try:
        yield temporary
        with temporary.open("rb+") as file:
            os.fsync(file.fileno())  # a full disk may show itself only now
        if target.exists():
            shutil.copymode(target, temporary)
        seal(temporary)
        temporary.replace(target)
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT)
        cause = "the disk is full" if full else error.strerror or error
        remedy = "Free some space, or choose another place." if full else "Choose another place."
        raise InputError(f"Cannot write {path} ({cause}). {remedy}") from error
    finally:
        with suppress(OSError):
            temporary.unlink()


def check_destination(path: str | Path) -> Path:
    """Refuse, before any work, a place where no file may go. Return it with links resolved."""
    try:
        target = typed_path(path).resolve()
        if target.exists() and not target.is_file():
            kind = "a folder" if target.is_dir() else "not an ordinary file"
            raise InputError(f"Cannot write {path}: it is {kind}. Name a file.")
        if target.exists() and is_spared(typed_path(path)):
            raise InputError(
                f"Cannot write {path}: it would replace a source, which rhg-graph has been given "
                "to read. Choose another name, or move that file away first."
            )
        if not target.parent.is_dir():
            raise InputError(
                f"Cannot write {path}: there is no folder {target.parent}. Create it first."
            )
    except OSError as error:
        raise InputError(f"Cannot write {path} ({error.strerror}). Choose another.") from error
    if not os.access(target.parent, os.W_OK):
        raise InputError(f"Cannot write {path}: its folder is read-only. Choose another place.")
    return target


def check_extension(path: str | Path, extensions: Collection[str], what: str) -> str:
    """Return the extension in lower case, if it is one of `extensions` and `path` is writable."""
    extension = Path(path).suffix.lower()
    if extension not in extensions:
        raise InputError(
            f"Cannot write {what} to {path}: the extension chooses the format. "
            f"Use one of {', '.join(extensions)}."
        )
    check_destination(path)
    return extension
