"""Ctrl-C can land inside a library, whose tidying up then fails with some other error."""

import inspect
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

Class = TypeVar("Class", bound=type)


def causes(error: BaseException | None, until: object = None) -> Iterator[BaseException]:
    """The error and all that led to it, but nothing from `until` backwards."""
    waiting, seen = [error], {id(None), id(until)}
    while waiting:
        if (each := waiting.pop()) is not None and id(each) not in seen:
            seen.add(id(each))
            yield each
            waiting += [each.__context__, each.__cause__]
            waiting += each.exceptions if isinstance(each, BaseExceptionGroup) else ()


@contextmanager
def interruptible() -> Iterator[None]:
    """Raise KeyboardInterrupt in place of any error after Ctrl-C, which compiled code can drop."""
    # The caller may be working inside its own handler of an earlier interrupt.
    earlier = sys.exception()
    pressed = False

    def on_signal(*_: Any) -> None:
        nonlocal pressed
        pressed = True
        raise KeyboardInterrupt

    is_main = threading.current_thread() is threading.main_thread()
    listens = is_main and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    try:
        if listens:
            signal.signal(signal.SIGINT, on_signal)
        yield
    except Exception as error:
        if pressed or any(isinstance(each, KeyboardInterrupt) for each in causes(error, earlier)):
            raise KeyboardInterrupt from None
        raise
    finally:
        if listens and signal.getsignal(signal.SIGINT) is on_signal:
            signal.signal(signal.SIGINT, signal.default_int_handler)


def interruptible_methods(kind: Class) -> Class:
    for name, method in list(vars(kind).items()):
        if inspect.isfunction(method) and not name.startswith("_"):
            setattr(kind, name, interruptible()(method))
    return kind
