from collections.abc import Iterable
from typing import final

def read_source(root_fd: int, path: bytes) -> bytes | int: ...

@final
class Patterns:
    def __init__(self, text: bytes) -> None: ...
    def match(self, path: bytes) -> int: ...

def walk(
    root_fd: int,
    start: bytes,
    exclusions: tuple[Patterns, bytes],
    markers: tuple[Patterns, bytes],
    ignores: Iterable[tuple[Patterns, bytes, int]],
    descend: bool,
    settled: tuple[int, int],
    max_entries: int,
) -> tuple[bytes, bytes, bytes, bytes, bytes]: ...

@final
class Sweep:
    def __init__(
        self, root: bytes, paths: memoryview, starts: memoryview, stamps: memoryview, threads: int
    ) -> None: ...
    def verdicts(self) -> bytes: ...
