"""Any bytes are a request, the start of one or a clear error, and a request packs back to them.

pip install atheris && python fuzz/server_requests.py -max_total_time=300
"""

import struct
import sys

import atheris

with atheris.instrument_imports(include=["qc"]):
    from qc.cli.server import protocol


def check_bytes(data: bytes) -> None:
    try:
        request = protocol.parse_request(data)
    except protocol.BadRequestError:
        return
    if request is None:
        assert len(data) < protocol.MAX_REQUEST_BYTES
        return
    assert protocol.pack_request(request) == data
    assert request.arguments
    assert not any("\0" in word for word in (request.folder, *request.arguments))
    for name, value in request.variables().items():
        assert name and b"=" not in name and b"\0" not in name + value
    assert protocol.parse_request(data[:-1]) is None


def check(data: bytes) -> None:
    check_bytes(data)
    # Mutation alone would seldom make the sizes add up, so the parts also get a true header.
    parts = [*data.split(b"\xff", 3), b"", b"", b""][:4]
    check_bytes(protocol.MAGIC + struct.pack("=6I", 0, 1, *map(len, parts)) + b"".join(parts))
    assert sum(len(output) for _, output in protocol.read_frames(data)) <= len(data)


if __name__ == "__main__":
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
