"""Work on several cores, for calls that spend their time outside Python: NumPy, SciPy, zlib."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def in_parallel(work: Callable[[T], R], items: Iterable[T], threads: int = 2) -> Iterator[R]:
    """`map`, on threads. An error or an interruption drops the work that has not begun.

    Each thread holds its own working memory, and a small server may see cores that it cannot use.
    """
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, threads))
    try:
        yield from pool.map(work, items)
    finally:
        pool.shutdown(cancel_futures=True)
