"""Lists programs that only read, each with the options under which that holds (GNU and BSD)."""

from __future__ import annotations

import re
from collections.abc import Callable

from qc.base.ops import EDIT, FILE_OP, FIND_FILE, INSPECT, LIST_DIR, READ_FILE
from qc.safety.shell.facts import SKIPPED, Judge, ScriptFacts
from qc.safety.shell.options import SafeOptions, SplitArguments
from qc.safety.shell.syntax import is_literal

_LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"


def _reader(
    op: str, options: SafeOptions, check: Callable[[SplitArguments], object] | None = None
) -> Judge:
    def judge(words: list[str], found: ScriptFacts) -> str:
        arguments = options.scan(words)
        found.require(arguments.safe and (check is None or check(arguments)))
        if op == READ_FILE:
            found.note_reads(arguments.operands)
        return op

    return judge


def _harmless(op: str, short: str = "", long: str = "") -> Judge:
    return _reader(op, SafeOptions(short, f"{long} help version", harmless=True))


def _no_output_operand(arguments: SplitArguments) -> bool:
    """Judges the operands of programs whose second operand is written."""
    operands = arguments.operands
    return len(operands) < 2 and not any(getattr(word, "many", False) for word in operands)


def _only_formats(arguments: SplitArguments) -> bool:
    """Checks that `date` is given only a format.

    Any other operand of `date` sets the clock, unless BSD's `-j` forbids that. After BSD's
    `-f`, even one that looks like a format does.
    """
    formats = all(word.startswith("+") for word in arguments.operands)
    return arguments.has("-j") or (formats and not arguments.has("-f"))


_CHECKSUM = _harmless(
    INSPECT, "a:bctwzqrs", "algorithm= binary check tag text zero quiet status strict warn"
)
_HEAD = _harmless(
    READ_FILE, "#c:n:qvzfFrs:", "bytes= lines= quiet silent verbose follow retry pid="
)
_JQ = SafeOptions(
    "nRscrjaSCMefhV0",
    """null-input raw-input slurp compact-output raw-output raw-output0 join-output ascii-output
    sort-keys color-output monochrome-output tab indent= unbuffered stream seq exit-status
    from-file arg= argjson= slurpfile= rawfile= args jsonargs version help""",
    harmless=True,
)
_YQ = SafeOptions(
    "rjyYcCMNPeno:p:I:",
    """raw-output output-format= input-format= indent= prettyPrint no-colors no-doc exit-status
    null-input tojson version""",
)


# Not `-R`, which writes a page into each folder.
_TREE = SafeOptions(
    "adlfxL:P:I:qNQpugshDFvtcUriASnCJX",
    """gitignore ignore-case matchdirs prune noreport charset= filelimit= si du inodes device
    dirsfirst filesfirst sort= timefmt= version help""",
)
# In `-Lo 2 out`, tree takes the depth from the next word and goes on to `-o`.
_TREE_VALUE_IN_CLUSTER = re.compile(r"-[^-LPI]*+[LPI](?!\d*$)")
_XXD = SafeOptions("bc:eEg:il:o:prs:ud", leading=True)
# xxd has no clusters: `-ps` is one option, and takes no value.
_XXD_CLUSTER = re.compile(r"-\D\D")


def _judge_tree(words: list[str], found: ScriptFacts) -> str:
    found.require(_TREE.scan(words).safe and not any(map(_TREE_VALUE_IN_CLUSTER.match, words)))
    return LIST_DIR


def _judge_xxd(words: list[str], found: ScriptFacts) -> str:
    arguments = _XXD.scan(words)
    found.require(
        arguments.safe and _no_output_operand(arguments) and not any(map(_XXD_CLUSTER.match, words))
    )
    found.note_reads(arguments.operands[:1])
    return READ_FILE


def _archiver(listing: SafeOptions, *modes: str) -> Judge:
    """Judges an archiver, which only reads in one of its listing modes.

    A name with a colon is refused, since tar would contact that host.
    """

    def judge(words: list[str], found: ScriptFacts) -> str:
        arguments = listing.scan(words)
        lists = arguments.has(*modes) and words[0].startswith("-")
        plain = all(is_literal(word) and ":" not in word and word != "--" for word in words)
        found.require(lists and plain and arguments.safe and not arguments.mixed)
        return INSPECT if lists else FILE_OP

    return judge


def _judge_jq(words: list[str], found: ScriptFacts) -> str:
    arguments = _JQ.scan(words)
    found.require(arguments.safe)
    if not arguments.has("--args", "--jsonargs"):
        named = len(arguments.values("--arg", "--argjson", "--slurpfile", "--rawfile"))
        found.note_reads(arguments.operands[named + 1 :])
    return READ_FILE


def _judge_yq(words: list[str], found: ScriptFacts) -> str:
    arguments = _YQ.scan(words)
    operands = arguments.operands
    operands = operands[1:] if operands[:1] in (["e"], ["eval"], ["eval-all"]) else operands
    found.require(arguments.safe and all(is_literal(w) and "system" not in w for w in operands))
    if arguments.has("-i", "--inplace", "--in-place"):
        found.note_edits(operands[1:])
        return EDIT
    found.note_reads(operands[1:])
    return READ_FILE


READERS: dict[str, Judge] = {
    "locate": _harmless(FIND_FILE, "Abcei0l:n:rw", "basename count existing ignore-case regex"),
    "ls": _harmless(
        LIST_DIR,
        _LETTERS + "1@%",
        """all almost-all author escape block-size= ignore-backups color directory classify
        file-type format= full-time group-directories-first no-group human-readable si hide=
        indicator-style= inode ignore= dereference numeric-uid-gid literal quote-name
        quoting-style= reverse recursive size sort= time= time-style= width= context help""",
    ),
    "tree": _judge_tree,
    **dict.fromkeys(
        ("eza", "exa"),
        _harmless(
            LIST_DIR,
            "1lGTRFaAdDfL:rs:I:bBghHimSuU",
            "tree long all level= git-ignore icons color sort= ignore-glob= only-dirs oneline",
        ),
    ),
    "cat": _harmless(
        READ_FILE,
        "AbeEnstTuv",
        "show-all number-nonblank show-ends number squeeze-blank show-tabs show-nonprinting",
    ),
    "head": _HEAD,
    "tail": _HEAD,
    "nl": _harmless(
        READ_FILE, "b:d:f:h:i:l:n:ps:v:w:", "body-numbering= number-format= number-width="
    ),
    "tac": _harmless(READ_FILE, "brs:", "before regex separator="),
    "rev": _harmless(READ_FILE),
    "zcat": _reader(READ_FILE, SafeOptions("fq")),
    "od": _harmless(READ_FILE, "A:j:N:S:t:vw::abcdfhilosx", "address-radix= format= width"),
    "hexdump": _harmless(READ_FILE, "bcCde:n:os:vx", "canonical length= skip="),
    "strings": _harmless(READ_FILE, "#adfn:t:e:ow", "all bytes= radix= encoding="),
    "xxd": _judge_xxd,
    "uniq": _reader(
        READ_FILE,
        SafeOptions(
            "cdDf:is:uzw:",
            "count repeated all-repeated skip-fields= ignore-case skip-chars= unique check-chars=",
            leading=True,  # on BSD, an option after the input names the output
        ),
        _no_output_operand,
    ),
    "sort": _reader(
        READ_FILE,
        SafeOptions(
            "bdfgiMhnRrVcCk:msS:t:uz",
            """ignore-leading-blanks dictionary-order ignore-case general-numeric-sort month-sort
            human-numeric-sort numeric-sort random-sort reverse sort= version-sort check key= merge
            stable field-separator= unique zero-terminated parallel= version help""",
        ),
    ),
    "shuf": _reader(READ_FILE, SafeOptions("ei:n:rz", "head-count= input-range= echo repeat")),
    "cut": _harmless(
        READ_FILE,
        "b:c:d:f:nswz",
        "bytes= characters= delimiter= fields= complement only-delimited output-delimiter=",
    ),
    "paste": _harmless(READ_FILE, "d:sz", "delimiters= serial"),
    "join": _harmless(READ_FILE, "a:e:ij:o:t:v:1:2:", "ignore-case header nocheck-order"),
    "column": _harmless(READ_FILE, "c:s:o:N:tnxJ", "table separator= output-separator="),
    "fold": _harmless(READ_FILE, "#bsw:", "bytes spaces width="),
    "fmt": _harmless(READ_FILE, "#csuw:", "width="),
    "expand": _harmless(READ_FILE, "#it:", "initial tabs="),
    "base64": _reader(READ_FILE, SafeOptions("dDiw:", "decode ignore-garbage wrap=")),
    "iconv": _reader(READ_FILE, SafeOptions("f:t:cls", "from-code= to-code= list")),
    "jq": _judge_jq,
    "yq": _judge_yq,
    "tr": _harmless(SKIPPED, "cCdst", "complement delete squeeze-repeats truncate-set1"),
    "seq": _harmless(SKIPPED, "#f:s:w", "format= separator= equal-width"),
    "sleep": _harmless(SKIPPED),
    "expr": _harmless(SKIPPED, "#"),
    "basename": _harmless(INSPECT, "as:z", "multiple suffix= zero"),
    "dirname": _harmless(INSPECT, "z", "zero"),
    "wc": _harmless(INSPECT, "cmlLw", "bytes chars lines max-line-length words files0-from= total"),
    "diff": _reader(
        INSPECT,
        SafeOptions(
            "#qscC:uU:enyW:pF:tTrNx:X:S:iEZbwBI:ad",
            """normal brief report-identical-files context unified side-by-side width= left-column
            suppress-common-lines show-c-function label= expand-tabs recursive no-dereference
            new-file exclude= exclude-from= ignore-case ignore-trailing-space ignore-space-change
            ignore-all-space ignore-blank-lines ignore-matching-lines= text strip-trailing-cr
            minimal color version help""",
            harmless=True,
        ),
    ),
    "cmp": _harmless(INSPECT, "bi:ln:s", "print-bytes verbose bytes= quiet silent"),
    "comm": _harmless(INSPECT, "123iz", "check-order nocheck-order total"),
    "stat": _harmless(INSPECT, "Lfc:tFlnqrsx", "dereference file-system format= printf= terse"),
    "file": _reader(
        INSPECT,
        SafeOptions(
            "bhiIkLNnrsf:F:m:e:0v", "brief mime mime-type mime-encoding dereference version"
        ),
    ),
    "du": _harmless(
        INSPECT,
        "0aAbB:cDd:HhkLlmgPSst:xX:I:",
        """all apparent-size block-size= bytes total max-depth= human-readable inodes si
        summarize threshold= time exclude= one-file-system separate-dirs dereference""",
    ),
    "df": _harmless(
        INSPECT, "aB:hHiklmgPTt:x:", "all human-readable inodes local output total type= print-type"
    ),
    "pwd": _harmless(INSPECT, "LP"),
    "realpath": _harmless(INSPECT, "emLPqsz", "relative-to= relative-base= no-symlinks"),
    "readlink": _harmless(INSPECT, "femnqsvz", "canonicalize"),
    "which": _harmless(INSPECT, "as", "all"),
    "whereis": _harmless(INSPECT, "bms"),
    "type": _harmless(INSPECT, "afptP"),
    "printenv": _harmless(INSPECT, "0", "null"),
    "id": _harmless(INSPECT, "gGnruZ", "user group groups name"),
    "uname": _harmless(INSPECT, "asnrvmpio", "all kernel-name kernel-release machine"),
    "nproc": _harmless(INSPECT, "", "all"),
    "uptime": _harmless(INSPECT, "ps", "pretty since"),
    "free": _harmless(INSPECT, "bkmghltw", "human mega giga si total"),
    "getconf": _harmless(INSPECT, "a"),
    "locale": _harmless(INSPECT, "ackm"),
    "lsb_release": _harmless(INSPECT, "acdirs"),
    "lsblk": _harmless(INSPECT, "abdfJlmno:p"),
    **dict.fromkeys(
        ("whoami", "groups", "tty", "lscpu", "who", "w", "cal", "vm_stat", "sw_vers"),
        _harmless(INSPECT),
    ),
    "arch": _reader(INSPECT, SafeOptions(), lambda arguments: not arguments.operands),
    "hostname": _reader(
        INSPECT,
        SafeOptions("sI", "short all-ip-addresses"),
        lambda arguments: not arguments.operands,
    ),
    "date": _reader(
        INSPECT,
        SafeOptions(
            "d:I::Rr:ujv:f:", "date= iso-8601 rfc-email rfc-3339= reference= utc universal"
        ),
        _only_formats,
    ),
    "ps": _harmless(
        INSPECT,
        "aAcC:deEfFg:G:hHjlLmMo:O:p:q:rSt:Tu:U:vwx",
        "sort= pid= ppid= user= forest no-headers no-heading format=",
    ),
    "pgrep": _harmless(INSPECT, "acd:fg:G:ilnoP:u:U:vx", "full list-name list-full count exact"),
    "pidof": _harmless(INSPECT, "sx"),
    "pstree": _harmless(INSPECT, "aAclnpsu"),
    "lsof": _reader(INSPECT, SafeOptions("ac:d:i::nPp:s::tu:wF::")),
    "ss": _reader(INSPECT, SafeOptions("46aelmnopstuwxH", "listening numeric tcp udp processes")),
    "netstat": _harmless(INSPECT, "aelnoprstuvw"),
    "tar": _archiver(SafeOptions("tvzjJf:", "list verbose gzip file="), "-t", "--list"),
    "unzip": _archiver(SafeOptions("lvqt"), "-l", "-t"),
    "zipinfo": _harmless(INSPECT, "12lmsv"),
    "readelf": _harmless(INSPECT, "aAdehlnrsSVW", "wide symbols dynamic"),
    **dict.fromkeys(
        ("md5sum", "sha1sum", "sha256sum", "sha512sum", "shasum", "b2sum", "cksum", "md5"),
        _CHECKSUM,
    ),
}
