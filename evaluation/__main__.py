"""Prints accuracy tables as Markdown. Without names, it lists those of docs/figures.md."""

from collections.abc import Callable, Iterable

from evaluation import (
    actions,
    briefs,
    briefs_left_out,
    call_graph,
    everyday,
    history,
    leads,
    leads_left_out,
    lookups,
    lookups_left_out,
    mining,
    recipes,
    shell,
    similar_prompts,
    time_limits,
)
from evaluation.tables import markdown
from qc.harness.tables import Table
from training.workspace import Workspace, argument_parser, run, throw_away_home

Tables = dict[str, Callable[[Workspace], Iterable[Table]]]

TABLES: Tables = {
    "lookups": lookups.mixed,
    "everyday": everyday.questions,
    "writes": everyday.writes,
    "searches": lookups.searches,
    "lookups-left-out": lookups_left_out.left_out,
    "bug-reports": lookups.bug_reports,
    "symbols": lookups.symbols,
    "call-graph": call_graph.call_graph,
    "actions": actions.left_out,
    "briefs": briefs.real_prompts,
    "git-briefs-left-out": briefs_left_out.git_briefs,
    "code-briefs-left-out": briefs_left_out.code_briefs,
    "questions": briefs.real_questions,
    "whole-history": history.whole_history,
    "cost": history.cost,
    "waste": history.waste,
    "leads": leads.real_prompts,
    "leads-left-out": leads_left_out.left_out,
    "routers": history.routers,
    "recipes": recipes.shipped_and_left_out,
    "shell": shell.commands,
    "mining": mining.counts,
}
# These explain a choice of design, and are made only when they are named.
STUDIES: Tables = {
    "everyday-ablation": everyday.ablation,
    "lookups-ablation": lookups_left_out.ablation,
    "leads-ablation": leads_left_out.ablation,
    "similar-prompts": similar_prompts.similar_prompts,
}


def main() -> None:
    parser, known = argument_parser(__doc__), TABLES | STUDIES
    parser.add_argument("names", nargs="*", metavar="TABLE", help=", ".join(known))
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in known]:
        parser.error(f"there is no table {unknown[0]!r}; choose from {', '.join(known)}")

    def print_tables(workspace: Workspace) -> None:
        for name in options.names:
            with throw_away_home(), time_limits.lifted():
                for table in known[name](workspace):
                    print(markdown(table), flush=True)

    if options.names:
        run(print_tables, options)
    else:
        print(*TABLES)


if __name__ == "__main__":
    main()
