"""Groups words by theme, so that a rare one gains from what the common ones teach.

The lists are model-written. Which op a theme points to is learned.
"""

_WORDS_BY_THEME = {
    b"git": b"commit commits committed committing push pushed pushing pull merge merged merging "
    b"rebase rebased branch branches pr prs main master stash checkout tag release worktree "
    b"conflict conflicts diff squash squashed upstream remote origin git gh github cherry draft "
    b"uncommitted unstaged staged amend revert reset ff fetch sync ship changes",
    b"review": b"comment comments review reviews reviewer feedback copilot bugbot coderabbit ci "
    b"checks issue issues threads",
    b"trouble": b"error errors fail fails failing failed broken bug crash wrong exception "
    b"traceback still doesn doesnt isn isnt cant panic warning",
    b"document": b"readme docs doc documentation document md changelog plan spec notes roadmap",
    b"test": b"test tests lint linter coverage build",
    b"delegate": b"agent agents subagent subagents team parallel spawn delegate explore research "
    b"brainstorm",
    b"code": b"function method class struct type field param parameter variable helper interface "
    b"constant logic code file config flag",
    b"looks": b"button color page layout padding style ui text font width icon header sidebar "
    b"component",
    b"question": b"why what how where which explain understand",
    b"assent": b"yes yeah yep ok okay sure proceed continue approved go ahead y do agreed sounds",
    b"hedge": b"maybe think wonder should could would perhaps idea thoughts",
    b"web": b"web online search internet latest http https",
    b"locate": b"find search grep locate where anywhere elsewhere everywhere usages used uses "
    b"using references remaining any other places callers called exist exists still already",
    b"mutate": b"fix add remove delete update change rename move write implement make edit "
    b"replace set use put drop keep instead apply adjust simplify",
    b"inspect": b"check look read examine inspect investigate analyze analyse compare verify "
    b"confirm audit debug diagnose see",
    b"execute": b"run rerun start restart launch execute try retry install deploy server script "
    b"query database db logs curl",
    b"project": b"refactor implement phase migrate feature support redesign architecture",
    b"service": b"linear jira ticket sentry notion slack figma browser playwright chrome "
    b"screenshot mcp",
}
_THEMES: dict[bytes, list[bytes]] = {}
for _theme, _words in _WORDS_BY_THEME.items():
    for _word in _words.split():
        _THEMES.setdefault(_word, []).append(_theme)


def themes_of(words: list[bytes]) -> list[bytes]:
    return [theme for word in words if word in _THEMES for theme in _THEMES[word]]
