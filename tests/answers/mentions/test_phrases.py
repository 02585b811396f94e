"""What counts as holding a phrase."""

import random
import re
from unicodedata import normalize

import pytest

from qc.answers.mentions.inflection import CONJUGATED, forms_of
from qc.answers.relations.scope import Scope

SAME = [
    ("north star", "Our North Star is speed."),
    ("north star", "a north-star metric"),
    ("north-star", "the north_star"),
    ("north star", "the **north** _star_"),
    ("north star", "it is the north\nstar of it"),
    ("north star", "> the north\n> star"),
    ("north star", "- the north\r\n  star"),
    ("north star", "the north\u00a0star"),
    ("north star", "x = myNorthStar"),
    ("north star", "northstar"),
    ("NorthStar", "the north star"),
    ("archlinux", "on Arch Linux"),
    ("sha256", "with SHA-256"),
    ("retry policies", "one retry policy"),
    ("monkey patching", "we monkey-patched it"),
    ("proof of concept", "two proofs of concept"),
    ("moat", "the moat's depth"),
    ("normalisation", "Unicode normalization"),
    ("colour", "the colors"),
    ("idempotency", "it is idempotent"),
    ("tools not rules", "Tools, not rules."),
    ("don't panic", "Don’t panic"),
    ("don’t panic", "don't panic"),
    ("İstanbul", "a trip to İstanbul"),
    ("trip to istanbul", "a trip to İstanbul"),
    ("Diyarbakır", "in DİYARBAKIR"),
    ("ılık su", "biraz ılık su"),
    ("café noir", normalize("NFD", "un CAFÉ NOIR")),
    (normalize("NFD", "Việt Nam"), "in VIỆT NAM"),
    ("οδός", "Η ΟΔΌΣ μας"),
    ("ПРИЛИВ", "большой прилив"),
    ("हिन्दी", "यह हिन्दी है"),
    ("検索機能", "新しい検索機能を作る"),
    ("検索機能", "新しい検\n索機能を作る"),
    ("猫", "黒い猫がいる"),
    ("배포", normalize("NFD", "배포를 시작")),
    ("docker", "使用Docker部署"),
    ("docker", "docker\u02da is a footnote"),
    ("C++", "written in c++."),
    ("node.js", "needs Node.js 20"),
    ("API", "two APIs"),
    ("key rotation", "the rotation of our keys"),
    ("sign tokens", "we sign the token"),
]
OTHER = [
    ("docker", "a dock, and docking"),
    ("dock", "use docker"),
    ("CORS", "cor"),
    ("cors", "cor"),
    ("cor", "CORS"),
    ("IO", "IOS"),
    ("universe", "the university"),
    ("news", "a new one"),
    ("hoping", "one hop"),
    ("planes", "a plan"),
    ("redis", "rediscover"),
    ("nuki", "sha512-9x0Qb7ZrT4kNukiVw3Lm8Yp2Hc6Jd=="),
    ("C++", "written in C"),
    (".NET", "the net"),
    ("python 3.11", "python 3 11"),
    ("cafe", normalize("NFD", "un café")),
    ("north star", "Go north. Star it."),
    ("north star", "north\n\nstar"),
    ("north star", "- north\n- star"),
    ("north star", "* north\n* star"),
    ("north star", "## North\nStar charts"),
    ("north star", "north - star"),
    ("north star", "north starboard"),
]


@pytest.mark.parametrize("engine", ["index", "unix"])
def test_a_phrase_is_found_however_it_is_written(asker, engine):
    ask = asker({f"{at}/n.md": f"{text}\n" for at, (_, text) in enumerate(SAME)}, engine)
    for at, (topic, text) in enumerate(SAME):
        finding = ask(topic, scope=Scope(within=str(at)))
        assert finding.confidence >= 0.8 and not finding.absent, (topic, text, finding)
        assert [(hit.path, hit.line) for hit in finding.hits] == [(f"{at}/n.md", 1)]


def test_a_lookalike_is_no_mention(asker):
    ask = asker({f"{at}/n.md": f"{text}\n" for at, (_, text) in enumerate(OTHER)})
    for at, (topic, text) in enumerate(OTHER):
        finding = ask(topic, scope=Scope(within=str(at)))
        assert finding.absent or finding.confidence <= 0.5, (topic, text, finding)
        assert not (finding.absent and finding.hits)


@pytest.mark.parametrize(
    ("word", "forms"),
    [
        ("caches", "cache cached caching"),
        ("retried", "retry retries retrying"),
        ("logging", "log logs logged"),
        ("indices", "index indexes"),
        ("analysis", "analyses"),
        ("aliases", "alias"),
        ("settings", "setting"),
        ("built", "build builds building"),
    ],
)
def test_each_form_leads_to_the_others(word, forms):
    assert all(forms_of(word).get(form, 9) <= CONJUGATED for form in forms.split())


FORMS = {
    "tide": "tides?|tided|tiding",
    "berth": "berth(?:s|ed|ing)?",
    "pilot": "pilot(?:s|ed|ing)?",
}
WORDS = ["tide", "tides", "Tide", "tidal", "berth", "BERTH", "berthed", "berthage"]
WORDS += ["pilot", "pilots", "autopilot", "and"]
BREAKS = {"md": "\n> ", "py": "\n    # ", "go": "\n\t// ", "c": "\n * "}


@pytest.mark.parametrize("seed", range(3))
def test_the_lines_are_those_of_a_scan(asker, backend, seed):
    chance, files = random.Random(seed), {}
    for number in range(24):
        ending, marker = chance.choice(list(BREAKS.items()))
        gaps = [" "] * 4 + ["-", ". ", "; ", marker, f"\n{marker}"]
        words = (word + chance.choice(gaps) for word in chance.choices(WORDS, k=60))
        files[f"f{number}.{ending}"] = f"{marker[1:]}{''.join(words)}end\n"
    ask = asker(files)
    for _ in range(6):
        words = chance.choices(list(FORMS), k=chance.randint(1, 3))
        expected = set()
        for path, text in files.items():
            gap = f"(?: |-|{re.escape(BREAKS[path.partition('.')[2]])})"
            pattern = gap.join(f"(?:{FORMS[word]})" for word in words)
            starts = (it.start() for it in re.finditer(rf"(?i)\b(?={pattern}\b)", text))
            expected |= {(path, text.count("\n", 0, at) + 1) for at in starts}
        every, few = ask(" ".join(words), limit=None), ask(" ".join(words), limit=2)
        assert expected and {(hit.path, hit.line) for hit in every.hits} == expected
        assert {(hit.path, hit.line) for hit in few.hits} <= expected
        assert few.total >= every.total == len({path for path, _ in expected})
