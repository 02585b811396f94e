"""`qc eval trace`."""

from __future__ import annotations

from qc.cli.boards import options
from qc.harness.boards.trace import trace
from qc.intent.context import Context


def run(argv: list[str]) -> int:
    parser = options.board_parser(
        "trace",
        "Show what each router pulls from a sentence and matches in the history, and the most "
        "similar past prompts.",
        'qc eval trace "where do we sign the cookie"\n'
        'qc eval trace yes --reply "Shall I commit this?"',
    )
    parser.add_argument("sentence", nargs="+")
    parser.add_argument("--reply", metavar="TEXT", help="what the agent said just before")
    options.add_embed_option(parser, default=False)
    args = parser.parse_args(argv)
    context = Context(reply=args.reply) if args.reply else None
    pairs = options.load_pairs(args)
    result = trace(" ".join(args.sentence), pairs, context, options.encoder_maker(args))
    return options.show(result, args)
