import json

import qc
from tests.logs import START, ClaudeLog


def test_the_board_counts_every_prompt(unindexed, git, run_qc, tmp_path):
    repo, date = unindexed, f"{START - 60} +0000"
    git(repo, "init", "-q")
    git(repo, "add", ".")
    git(repo, "commit", "-qm", "Start", env={"GIT_COMMITTER_DATE": date, "GIT_AUTHOR_DATE": date})
    log = ClaudeLog(repo).prompt("where is RetryPolicy defined?").read("shop/retry.py")
    log.prompt("where is backoff_delay defined?").say("In the same file.")
    log.prompt("where is settle_ledger defined?").edit("shop/cart.py")
    log.prompt("commit").bash("git status").bash("git commit -am x")
    qc.mine(log.write(tmp_path))
    board = json.loads(run_qc("eval", "hook", "--json").stdout)
    shares = ("spoke", "helped", "git_helped", "replaced", "converged_on_writes")
    counts = [(board[name]["count"], board[name]["of"]) for name in shares]
    assert counts == [(4, 4), (2, 4), (1, 1), (2, 4), (1, 2)]
    assert board["turns_replaced"] == 2
    assert 0 < board["tokens_wasted"] < 500
