"""Of two files that say the same, the one that people work on comes first."""

import pytest

import qc
from qc.answers.lookups.layout import layout_of
from qc.base.conventions import is_satellite

INTENT = "where is the mooring fee rounded"
CODE = """// Rounds the mooring fee up to whole coins.
export function roundMooringFee(fee) {
  return Math.ceil(fee);
}
"""
OTHER = {"README.md": "# Port\n", "LICENSE": "Free.\n", "tools/tide.js": "const tide = 1;\n"}


@pytest.mark.parametrize(
    ("wanted", "rival"),
    [
        ("lib/core/fees.js", "index.d.ts"),
        ("lib/core/fees.js", "fees.d.cts"),
        ("src/core/fees.ts", "dist/fees.js"),
        ("src/core/fees.js", "fees.min.js"),
        ("src/core/fees.js", "docs/fees.html"),
        ("src/core/fees.js", "data/fees.jsonl"),
        ("src/core/fees.js", "app/vendor/fees.js"),
        ("src/core/fees.js", "deps/fees.js"),
        ("port/src/fees.js", "port-extra/src/fees.js"),
        ("packages/port-core/src/fees.js", "packages/port-cli/src/fees.js"),
        ("src/core/fees.js", "contrib/fees.js"),
        ("Port/Core/Fees.cs", "Port.Tests/Fees.cs"),
        ("port/core/Fees.java", "port/FeesTest.java"),
        ("src/commonMain/kotlin/Fees.kt", "src/commonTest/Fees.kt"),
    ],
)
def test_the_original_beats_a_shallower_file_that_says_it_twice(make_tree, wanted, rival):
    tree = make_tree(OTHER | {wanted: CODE, rival: CODE * 2})
    assert qc.ask(INTENT, tree).hits[0].path == wanted


def test_a_satellite_comes_first_for_one_who_names_it(make_tree):
    tree = make_tree(OTHER | {"port/src/fees.js": CODE, "port-cli/src/fees.js": CODE})
    assert qc.ask(f"{INTENT} by the cli", tree).hits[0].path == "port-cli/src/fees.js"


@pytest.mark.parametrize(
    ("path", "module", "package"),
    [
        ("lib/port/berth_fees.rb", "berthfees", ""),
        ("port/src/fees/mod.rs", "fees", "port"),
        ("port/fees/__init__.py", "fees", "port"),
        ("packages/web/index.d.ts", "web", "packages/web"),
        ("Src/Port.Tests/FeesTests.cs", "fees", "src/port.tests"),
        ("modules/core/src/main/scala/Fees.scala", "fees", "modules/core"),
    ],
)
def test_a_path_gives_its_module_and_package(path, module, package):
    assert (layout_of(path).module, layout_of(path).package) == (module, package)


def test_a_package_is_a_satellite_only_beside_the_one_that_it_is_named_after():
    assert is_satellite("port-cli", {"port", "port-cli"})
    assert not is_satellite("port-cli", {"quay", "port-cli"})
    assert is_satellite("api/v9/fees", {"api/v10/fees"})
    assert not is_satellite("api/v10/fees", {"api/v9/fees"})
    assert not is_satellite("portal", {"port", "portal"})
    assert not is_satellite("port-core", {"port", "port-core"})
