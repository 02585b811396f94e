"""Finds the files that an intent names."""

from __future__ import annotations

from unicodedata import normalize

from qc.answers.question.arguments import Arguments, stems_of
from qc.base.formats import segment as f
from qc.index.view import Index

_MAX_PATHS = 24


def relative_to_root(root: str, path: str) -> str:
    return path.removeprefix(f"{root}/").removeprefix("./")


def folded_path(path: str) -> str:
    """Removes the differences of case and of Unicode form. A Mac may store an accent apart."""
    return normalize("NFC", path).lower()


def scope_folder(index: Index, arguments: Arguments) -> str:
    return relative_to_root(index.root, "/" + arguments.scope).strip("/")


def files_named(index: Index, path: str) -> dict[int, float]:
    """Finds the files that a typed path may mean, each with the fraction of its parts that match.

    Parts are compared from the end. The file's name must match, ignoring case, and its extension
    may be left out.
    """
    has_folder, path = "/" in path, relative_to_root(index.root, path)
    if has_folder and (file := index.find(path)) is not None:
        return {file: 1.0}
    wanted = folded_path(path).strip("/").split("/")
    spellings = {normalize(form, wanted[-1].replace("-", "_")) for form in ("NFC", "NFD")}
    terms = sorted({words[0][-1] for words in map(stems_of, spellings) if words})
    found = {}
    for file in (it for term in terms for it in index.searcher.files_with(term, f.IS_FILE_NAME)):
        *folders, name = folded_path(index.path(file)).split("/")
        if wanted[-1] in (name, name.rpartition(".")[0], name.lstrip("._")):
            shared = 0
            while (
                shared < min(len(folders), len(wanted) - 1)
                and folders[-1 - shared] == wanted[-2 - shared]
            ):
                shared += 1
            # A path that ends in the file's whole path is a full match, pasted from another
            # machine.
            found[file] = 1.0 if folders and shared == len(folders) else (shared + 1) / len(wanted)
    best = max(found.values(), default=0)
    return {file: share for file, share in found.items() if share == best}


def all_named(index: Index, paths: tuple[str, ...]) -> dict[int, float]:
    """Scores the files that the typed paths may mean. Files that share a name score less."""
    sureness: dict[int, float] = {}
    for path in paths[:_MAX_PATHS]:
        found = files_named(index, path)
        for file, share in found.items():
            sureness[file] = max(sureness.get(file, 0.0), share / len(found) ** 0.5)
    return sureness
