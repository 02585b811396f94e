"""Judges git: its global options, then each subcommand's."""

from __future__ import annotations

import re

from qc.base.ops import FIND_FILE, GIT, SEARCH_TEXT
from qc.safety.shell.facts import ScriptFacts
from qc.safety.shell.options import SafeOptions, SplitArguments
from qc.safety.shell.searchers import note_search_patterns
from qc.safety.shell.syntax import is_literal

_GLOBAL = SafeOptions(
    "C:c:Pv",
    """no-pager no-optional-locks literal-pathspecs no-replace-objects version git-dir=
    work-tree=""",
    leading=True,
)
_HARMLESS_SETTINGS = ("color.", "core.quotepath=", "core.abbrev=", "diff.renames=", "log.date=")
_NO_PAGER = ("core.pager=cat", "core.pager=")

# Left out on purpose: --output, --ext-diff, --textconv, --show-signature, --help (a viewer), and
# --submodule, which runs git under another repository's configuration.
_HISTORY = SafeOptions(
    "#abcgimpqrstuwzDEFPRWn:B::C::M::U::S:G:L:",
    """patch no-patch unified raw patch-with-stat patch-with-raw minimal patience histogram
    diff-algorithm= stat stat-width= stat-name-width= stat-count= compact-summary numstat
    shortstat dirstat summary name-only name-status color no-color color-moved
    word-diff word-diff-regex= color-words no-renames check full-index binary abbrev no-abbrev
    find-renames find-copies find-copies-harder diff-filter= pickaxe-all pickaxe-regex relative
    no-relative text ignore-cr-at-eol ignore-space-at-eol ignore-space-change ignore-all-space
    ignore-blank-lines inter-hunk-context= function-context exit-code quiet no-ext-diff
    no-textconv ignore-submodules src-prefix= dst-prefix= no-prefix cached staged merge-base
    no-index cc diff-merges= root no-commit-id follow decorate no-decorate source mailmap
    use-mailmap max-count= skip= since= after= until= before= author= committer= grep= all-match
    invert-grep regexp-ignore-case basic-regexp extended-regexp fixed-strings perl-regexp merges
    no-merges min-parents max-parents first-parent not all branches tags remotes glob= exclude=
    reflog cherry cherry-mark cherry-pick left-only right-only left-right walk-reflogs merge
    boundary simplify-by-decoration full-history simplify-merges ancestry-path date-order
    author-date-order topo-order reverse no-walk pretty format abbrev-commit no-abbrev-commit
    oneline notes no-notes relative-date date= parents children graph count objects find-object=
    no-min-parents color-moved-ws= full-diff dense sparse ours theirs base""",
    standard=True,
)
_FILTERS = "contains no-contains merged no-merged points-at sort= format= color no-color column"
_BRANCH = SafeOptions(
    "arvli", f"all remotes verbose list show-current ignore-case abbrev no-abbrev {_FILTERS}"
)
_TAG = SafeOptions("ln::i", f"list ignore-case {_FILTERS}")
_CONFIG = SafeOptions(
    "lzf:",
    """get get-all get-regexp list global local system worktree file= show-origin show-scope
    name-only null bool int path type= default= includes""",
    leading=True,
)
_GREP = SafeOptions(
    "#aIiwvhHEGPFnlLzocpWqrA:B:C:m:e:f:",
    """cached untracked no-index exclude-standard no-exclude-standard recurse-submodules text
    ignore-case word-regexp invert-match full-name extended-regexp basic-regexp perl-regexp
    fixed-strings line-number column files-with-matches name-only files-without-match null
    only-matching count color no-color break heading show-function function-context context=
    after-context= before-context= max-count= max-depth= threads= and or not all-match quiet""",
    standard=True,
)
# Not `standard`: in `blame -- FILE WORD`, the last word may be an option of `log`'s.
_BLAME = SafeOptions(
    "bcefklnpstwL:M::C::",
    "porcelain line-porcelain date= show-email show-name show-number root abbrev reverse",
)
# With any operands, these only read.
_QUERIES = {
    **dict.fromkeys(
        ("log", "show", "diff", "whatchanged", "rev-list", "diff-tree", "diff-index", "diff-files"),
        _HISTORY,
    ),
    "range-diff": _HISTORY,
    "blame": _BLAME,
    "annotate": _BLAME,
    "status": SafeOptions(
        "sbvzu::",
        """short branch porcelain long verbose untracked-files ignored ignore-submodules show-stash
        ahead-behind no-ahead-behind renames no-renames column no-column""",
        standard=True,
    ),
    "shortlog": SafeOptions(
        "#nsec", "numbered summary email all no-merges since= until= after= author= format group="
    ),
    "ls-files": SafeOptions(
        "cdmoisuktvfzx:",
        """cached deleted modified others ignored stage unmerged killed directory eol exclude=
        no-empty-directory exclude-standard error-unmatch full-name recurse-submodules abbrev
        deduplicate format=""",
        standard=True,
    ),
    "ls-tree": SafeOptions(
        "drtlz",
        "long name-only name-status object-only full-name full-tree abbrev format=",
        harmless=True,
    ),
    "rev-parse": SafeOptions(
        "q",
        """verify quiet short abbrev-ref symbolic symbolic-full-name all branches tags remotes
        show-toplevel show-prefix show-cdup git-dir git-common-dir absolute-git-dir git-path
        is-inside-work-tree is-inside-git-dir is-bare-repository is-shallow-repository path-format
        show-superproject-working-tree show-object-format""",
        harmless=True,
    ),
    "cat-file": SafeOptions("tsep", "batch batch-check batch-all-objects"),
    "describe": SafeOptions(
        "", "all tags contains abbrev exact-match long match= exclude= always dirty"
    ),
    "merge-base": SafeOptions("a", "all is-ancestor fork-point octopus independent", harmless=True),
    "name-rev": SafeOptions("", "name-only tags all always refs="),
    "for-each-ref": SafeOptions("", f"count= {_FILTERS}"),
    "show-ref": SafeOptions("dsq", "head heads branches tags verify hash abbrev quiet dereference"),
    "show-branch": SafeOptions("ar", "all remotes list"),
    "check-ignore": SafeOptions("qvnz", "quiet verbose non-matching no-index stdin", harmless=True),
    "check-attr": SafeOptions("az", "all cached stdin"),
    "count-objects": SafeOptions("vH", "verbose human-readable"),
    "cherry": SafeOptions("v"),
    "version": SafeOptions("", "build-options"),
}
_LISTING = SafeOptions("vz", "verbose porcelain all push recursive cached short quiet")
# Subcommands with verbs of their own, and the verbs that only read. "" is none at all.
_VERBS = {
    "stash": (_HISTORY, ("list", "show")),
    "reflog": (_HISTORY, ("", "show", "HEAD")),
    "remote": (_LISTING, ("", "get-url")),
    "worktree": (_LISTING, ("list",)),
    "submodule": (_LISTING, ("", "status")),
    "notes": (_LISTING, ("", "list", "show")),
    "sparse-checkout": (_LISTING, ("list",)),
}
# These placeholders of a format run gpg.
_SIGNATURE = re.compile(r"%[-+ ]?G|%\(\*?signature")
_SYMBOLIC_REF = SafeOptions("q", "short quiet")


def judge_git(words: list[str], found: ScriptFacts) -> str:
    arguments = _GLOBAL.scan(words)
    if arguments.options:
        found.moves |= arguments.has("-C")
        found.require(
            all(map(_is_harmless_setting, arguments.values("-c")))
            and not arguments.has("--git-dir", "--work-tree")  # any folder could be the config
        )
    found.require(arguments.safe)
    if not arguments.operands:
        return GIT
    name, *rest = arguments.operands
    if name == "grep":
        arguments = _GREP.scan(rest)
        found.require(arguments.safe)
        note_search_patterns(arguments, found)
        return SEARCH_TEXT
    found.require(is_literal(name) and _only_reads(name, rest))
    return FIND_FILE if name == "ls-files" else GIT


def _is_harmless_setting(setting: str) -> bool:
    return is_literal(setting) and (
        setting in _NO_PAGER or setting.lower().startswith(_HARMLESS_SETTINGS)
    )


def _only_reads(name: str, words: list[str]) -> bool:
    if _SIGNATURE.search(" ".join(words)):
        return False
    if options := _QUERIES.get(name):
        return options.scan(words).safe
    if name == "stash" and "--" in words:
        return False  # It drops the dashes, and hands the rest to `log` as options.
    if name in _VERBS:
        options, verbs = _VERBS[name]
        arguments = options.scan(words)
        # `git stash -m list` stashes: a verb counts only in first place.
        verb = words[0] if arguments.operands else ""
        return arguments.safe and is_literal(verb) and verb in verbs
    if name in ("branch", "tag"):
        arguments = (_BRANCH if name == "branch" else _TAG).scan(words)
        lists = ("-l", "--list", "--contains", "--no-contains", "--merged", "--no-merged")
        return arguments.safe and (not arguments.operands or arguments.has(*lists, "--points-at"))
    if name == "config":
        arguments = _CONFIG.scan(words)
        return arguments.safe and _only_gets(arguments)
    if name == "symbolic-ref":
        arguments = _SYMBOLIC_REF.scan(words)
        return arguments.safe and len(arguments.operands) == 1 and is_literal(arguments.operands[0])
    return False


def _only_gets(arguments: SplitArguments) -> bool:
    operands = arguments.operands
    if not all(is_literal(word) and word[:1] != "-" for word in operands):
        return False
    return (
        arguments.has("--get", "--get-all", "--get-regexp", "--list", "-l")
        or operands[:1] in (["get"], ["list"])
        or (len(operands) == 1 and "." in operands[0])
    )
