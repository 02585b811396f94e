"""Lists programs that search text: their patterns, and the options with which they only read."""

from __future__ import annotations

from qc.base.ops import FIND_FILE, SEARCH_TEXT
from qc.safety.shell.facts import Judge, ScriptFacts
from qc.safety.shell.options import SafeOptions, SplitArguments


def _searcher(options: SafeOptions) -> Judge:
    def judge(words: list[str], found: ScriptFacts) -> str:
        arguments = options.scan(words)
        found.require(arguments.safe)
        if "--files" in arguments.options:
            found.patterns += arguments.values("-g", "--glob", "--iglob")
            return FIND_FILE
        note_search_patterns(arguments, found)
        return SEARCH_TEXT

    return judge


def note_search_patterns(arguments: SplitArguments, found: ScriptFacts) -> None:
    if arguments.has("-e", "--regexp", "-f", "--file"):
        found.patterns += arguments.values("-e", "--regexp")
    else:
        found.patterns += arguments.operands[:1]


_GREP = SafeOptions(
    "#EFGPe:f:iywxzsvVm:bnHhoqaId:D:rRLlcTZB:A:C:Uu",
    """extended-regexp fixed-strings basic-regexp perl-regexp regexp= file= ignore-case
    no-ignore-case word-regexp line-regexp null-data no-messages invert-match version help
    max-count= byte-offset line-number line-buffered with-filename no-filename label=
    only-matching quiet silent binary-files= text directories= devices= recursive
    dereference-recursive include= exclude= exclude-from= exclude-dir= include-dir=
    files-without-match files-with-matches count initial-tab null before-context= after-context=
    context= group-separator= no-group-separator color colour binary""",
    harmless=True,
)
_RIPGREP = SafeOptions(
    "e:f:E:Fivxm:UPsSawj:Lg:.d:t:T:uA:B:C:bhnNM:0opqr:HIclV",
    """regexp= file= case-sensitive crlf encoding= engine= fixed-strings ignore-case invert-match
    line-regexp max-count= mmap no-mmap multiline multiline-dotall no-unicode null-data pcre2
    regex-size-limit= dfa-size-limit= smart-case stop-on-nonmatch text threads= word-regexp
    auto-hybrid-regex binary follow glob= glob-case-insensitive hidden no-hidden iglob=
    ignore-file= max-depth= maxdepth= max-filesize= no-ignore no-ignore-dot no-ignore-exclude
    no-ignore-files no-ignore-global no-ignore-parent no-ignore-vcs no-require-git one-file-system
    type= type-not= type-add= type-clear= type-list unrestricted after-context= before-context=
    context= block-buffered byte-offset color= colors= column no-column context-separator=
    no-context-separator field-context-separator= field-match-separator= heading no-heading help
    include-zero line-buffered line-number no-line-number max-columns= max-columns-preview null
    only-matching path-separator= passthru passthrough pretty quiet replace= sort= sortr=
    sort-files trim vimgrep with-filename no-filename count count-matches files-with-matches
    files-without-match json debug no-messages stats files no-config no-pre version""",
    standard=True,
)
_SILVER_SEARCHER = SafeOptions(
    "#aA::B::C::cfFg:G:HilLm:nopQrsStuUvw",
    """all-types after before context count column hidden ignore= ignore-dir= ignore-case literal
    files-with-matches files-without-matches depth= nocolor color noheading nogroup numbers
    smart-case case-sensitive word-regexp invert-match only-matching python js ts go rust java
    ruby cpp cc php html css json yaml markdown shell""",
)


def searches_own_folder(program: str, words: list[str], *, piped: bool) -> bool:
    """Tells whether grep or rg, given no path, would search the folder in which it runs."""
    if program != "rg" and not program.endswith("grep"):
        return False
    arguments = (_RIPGREP if program == "rg" else _GREP).scan(words)
    if arguments.operands[not arguments.has("-e", "--regexp", "-f", "--file", "--files") :]:
        return False
    if program == "rg":
        return not piped or arguments.has("-f", "--file", "--files")
    return arguments.has(
        "-r", "-R", "-d", "--recursive", "--dereference-recursive", "--directories"
    )


SEARCHERS: dict[str, Judge] = {
    **dict.fromkeys(("grep", "egrep", "fgrep", "ggrep", "zgrep"), _searcher(_GREP)),
    "rg": _searcher(_RIPGREP),
    "ag": _searcher(_SILVER_SEARCHER),
}
