"""Times building the index, beside tantivy and beside the Python twins."""

import os
import shutil

import pytest
import tantivy

from bench import inputs
from bench.timing import all_cores, core_counts, pinned
from qc.answers.repository import Repository
from qc.index.tokeniser import tokenise

# Room enough that tantivy writes one segment a thread, and merges nothing.
TANTIVY_BYTES_PER_THREAD = 256_000_000


def on_back_end(name, monkeypatch, work):
    def contender(_):
        monkeypatch.setenv("QC_BACKEND", name)
        return work()

    return contender


def index_with_tantivy(folder, tree, paths, threads):
    """Indexes as qc does: with positions, and without storing the text."""
    schema = tantivy.SchemaBuilder()
    schema.add_text_field("path", stored=True)
    schema.add_text_field("text", index_option="position")
    folder.mkdir()
    index = tantivy.Index(schema.build(), str(folder))
    writer = index.writer(threads * TANTIVY_BYTES_PER_THREAD, threads)
    for path in paths:
        with open(os.path.join(tree, path), "rb") as file:
            text = file.read().decode(errors="replace")
        writer.add_document(tantivy.Document(path=ascii(path), text=text))
    writer.commit()
    writer.wait_merging_threads()


@pytest.mark.parametrize("cores", sorted({core_counts()[0], all_cores()}))
def test_build_against_tantivy(race, report, tree, tmp_path, monkeypatch, cores):
    """Times both builds.

    qc also walks the tree and decides what to leave out; tantivy is handed qc's list.
    """
    build = on_back_end("native", monkeypatch, lambda: Repository(tree).rebuild())
    build(0)
    paths = Repository(tree).index().paths()

    def peer(number):
        index_with_tantivy(tmp_path / str(number), str(tree), paths, cores)

    with pinned(cores):
        wall = race(build, {"tantivy": peer}, 5).wall
    shutil.rmtree(tmp_path)
    work = f"index build, written to disk, {cores} thread{'s' * (cores > 1)}"
    report.faster(work, wall["qc"], "tantivy", wall["tantivy"], 2.2)


def test_build_against_the_reference(race, report, small_tree, monkeypatch):
    native, python = (
        on_back_end(name, monkeypatch, lambda: Repository(small_tree).rebuild())
        for name in ("native", "python")
    )
    wall = race(native, {"python": python}, 3).wall
    report.back_ends(f"index build, {inputs.describe(small_tree)}", wall)


def test_tokeniser_against_the_reference(race, report, small_tree, monkeypatch):
    text = inputs.text_of(small_tree)[:200_000]
    native, python = (
        on_back_end(name, monkeypatch, lambda: tokenise(text)) for name in ("native", "python")
    )
    wall = race(native, {"python": python}, 5).wall
    report.back_ends(f"tokenise into Python objects, {len(text) // 1000} kB", wall)
