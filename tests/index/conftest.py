import ctypes
import os
import sys

import pytest


@pytest.fixture
def bound_by_permissions():
    """Root may read and write anything, so for one test it gives up those two capabilities."""
    if os.geteuid():
        yield
        return
    if sys.platform != "linux":
        pytest.skip("root cannot be bound by permissions here")
    libc = ctypes.CDLL(None)
    version_3, override_permissions = 0x20080522, 0b110
    header, sets = (ctypes.c_uint32 * 2)(version_3, 0), (ctypes.c_uint32 * 6)()
    assert libc.capget(header, sets) == 0
    effective = sets[0]
    sets[0] &= ~override_permissions
    assert libc.capset(header, sets) == 0
    yield
    sets[0] = effective
    assert libc.capset(header, sets) == 0
