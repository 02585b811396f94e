"""A path tells a file's kind, in each ecosystem's conventions."""

import pytest

from qc.base.formats.segment import FILE_KINDS
from qc.index.kinds import classify_paths

PATHS = {
    "test": """port/QuayTest.java Port.Tests/Berths/Tide.cs port/src/commonTest/kotlin/Tide.kt
        quay/tide_test.cc checks/moor.bats t/moor.t PortTests/Tide.swift port/tide_SUITE.erl
        web/quay.cy.ts spec/quay_spec.rb src/test/java/com/example/Quay.java tools/Quay.Tests.ps1
        pkg/quay_test.go test/quay_test.exs tests/testthat/helper.R js_tests/quay.js""",
    "source": """src/latest.py port/Contest.java src/main/java/com/example/demo/Quay.java
        src/main/java/org/port/RepeatedTest.java port/src/commonMain/kotlin/samples/Tide.kt
        lib/port/moor.bash libexec/port-moor src/dist/manifest.rs doc/man_pages.go
        src/app/docs/page.tsx pytest/main.py port/testing/clock.py src/port/core.cljs""",
    "header": "index.d.ts index.d.cts types/quay.d.mts port/quay.pyi sig/quay.rbs include/quay.h",
    "data": """dist/port.js web/dist/esm/port.mjs static/port.min.js api/quay.pb.go api/quay_pb2.py
        lib/quay.g.dart Forms/Quay.Designer.cs single_include/port.hpp apidocs/Quay.html
        tests/tides.json fixtures/broken/moor.bats""",
    "doc": "README.md docs/Classes/Quay.html docs/guide.rst",
    "example": """examples/quay_test.go quay/tide_benchmark.cc web/Quay.stories.tsx docs/conf.py
        Port.Benchmarks/Tide.cs samples/src/main/java/Quay.java""",
    "config": "mix.exs build.gradle.kts vite.config.ts Makefile bin/Makefile port.gemspec",
    "script": "scripts/release.py deploy.sh bin/moor",
}


@pytest.mark.parametrize("kind", PATHS)
def test_paths_have_their_kind(kind):
    paths = PATHS[kind].split()
    kinds, _ = classify_paths([path.encode() for path in paths])
    found = {path: FILE_KINDS[number] for path, number in zip(paths, kinds, strict=True)}
    assert found == dict.fromkeys(paths, kind)
