from qc._reference.spawn import Job, Report

def is_supported() -> bool: ...
def run(
    jobs: tuple[Job, ...],
    environment: tuple[bytes, ...],
    folder: bytes | None,
    workers: int,
    timeout: float,
    deadline: float,
    max_output: int,
) -> list[Report]: ...
