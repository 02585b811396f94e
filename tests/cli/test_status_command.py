import json

from qc.briefs.hook import journal
from qc.cli.main import main


def test_a_withheld_brief_is_not_counted_as_quiet_too(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    withheld = journal.HookRun(
        journal.QUIET, "for the trial", kind=journal.GIT, arm=journal.WITHHELD
    )
    for entry in (withheld, journal.HookRun(journal.QUIET, "nothing to look for")):
        journal.record(str(tmp_path), entry)
    main(["status", "--json"])
    hook = json.loads(capsys.readouterr().out)["hook"]
    assert (hook["withheld"], hook["quiet"]) == (1, 1)
    assert hook["quiet_because"] == {"nothing to look for": 1}
    main(["status"])
    assert capsys.readouterr().out.count("for the trial") == 1


def test_a_git_that_is_too_old_is_a_problem(capsys, tmp_path, monkeypatch):
    (tmp_path / "git").write_text("#!/bin/sh\necho git version 1.9.1\n")
    (tmp_path / "git").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    main(["status", "--json"])
    assert "git 1.9 is too old" in json.loads(capsys.readouterr().out)["problems"][0]
