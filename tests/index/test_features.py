import re
from pathlib import Path

from qc.base.formats.segment import BLOCK_FEATURES, FILE_FEATURES, FILE_KINDS

HEADER = Path(__file__).parents[2] / "src/qc/_ext/c/index/features.h"


def names_in_c(prefix):
    return tuple(name.lower() for name in re.findall(rf"{prefix}(\w+),", HEADER.read_text()))


def test_c_names_a_blocks_features_in_the_order_of_the_format():
    assert names_in_c("QC_B_") == BLOCK_FEATURES


def test_c_names_a_files_features_in_the_order_of_the_format():
    *named, last = names_in_c("QC_F_")
    assert last == "is_kind"
    assert (*named, *(f"is_{kind}" for kind in FILE_KINDS)) == FILE_FEATURES
