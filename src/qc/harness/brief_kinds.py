"""Names each kind of brief in the journal, with the setting that stops it."""

from qc.briefs.hook import journal

KINDS = {
    journal.GIT: ("git briefs", "git_briefs"),
    journal.MAP: ("maps", "code_briefs"),
    journal.CODE: ("code briefs", "code_briefs"),
    journal.BOTH: ("briefs of git and code", "code_briefs"),
    journal.SUBAGENT: ("subagents' briefs", "subagent_briefs"),
}
