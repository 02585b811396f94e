from qc.answers.records import Answer, Commit, Conversation, Hit
from qc.briefs.wording import word_answer


def worded(hits, total=1, reason=""):
    return word_answer(Answer("converged", reason, 1, tuple(hits), total=total))


def test_it_stays_text_and_short_and_says_what_it_leaves_out():
    text = worded((Hit(f"{'长' * 300}\n\udcff{n}.py", 1, "\x1b[2J", 0.5) for n in range(12)), 40)
    lines = text.split("\n")
    assert len(text.encode()) < 4500
    assert all(line.isprintable() for line in lines)
    assert lines[-2] == f"The best {len(lines) - 3} of 40 matching files. Confidence 99%."
    assert "at least 3." in worded(Hit("a.py", line, "f()", 0.9) for line in range(1, 16))


def test_it_repeats_what_could_hide_a_match():
    reason = "f: at least 1 call in 1 file; not searched: svc/ (sparse checkout)"
    assert "not searched: svc/" in worded([Hit("a.py", 1, "f()", 0.9)], reason=reason)


def test_it_gives_commits_and_conversations_with_secrets_masked():
    commit = Commit("ab" * 20, "Dev", "2026-01-02T03:04:05Z", "Set DB_PASSWORD=hunter2hunter2")
    talk = Conversation("2026-01-03", "make it\nidempotent", "claude --resume s1")
    text = word_answer(Answer("converged", "added", 1, commits=(commit,), conversations=(talk,)))
    assert text.split("\n")[1:3] == [
        "Commit abababababab, 2026-01-02, Dev: Set DB_PASSWORD=[REDACTED]",
        "In a conversation of 2026-01-03: make it idempotent (claude --resume s1)",
    ]
