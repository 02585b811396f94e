"""Opens a place in the user's editor, without a shell."""

from __future__ import annotations

import os
import shlex
import shutil

from qc.base.errors import QcError

# Any other editor gets vi's form, which Emacs, nano, micro, Kakoune and gedit take too.
_VI = "+{line} {path}"
_FORMS = {
    "--goto {path}:{line}:{column}": "code code-insiders code-oss codium vscodium cursor windsurf",
    "{path}:{line}:{column}": "hx helix subl sublime_text zed zeditor",
    "--line {line} {path}": "kate mate xed idea pycharm goland clion webstorm phpstorm rubymine "
    "rider rustrover studio",
}
_FORM_OF = {editor: form for form, editors in _FORMS.items() for editor in editors.split()}


def editor() -> list[str]:
    """Gives the editor's program and arguments, from the variables that git reads."""
    chosen = os.environ.get("VISUAL", "").strip() or os.environ.get("EDITOR", "").strip() or "vi"
    try:
        program, *arguments = [chosen] if os.path.isfile(chosen) else shlex.split(chosen)
    except ValueError as error:
        raise QcError(f"cannot read the editor's command {chosen!r} ({error})") from None
    program = os.path.expanduser(os.path.expandvars(program))
    if not shutil.which(program):
        raise QcError(f"there is no editor {program!r}; set EDITOR, or VISUAL if you use that")
    return [program, *arguments]


def command_to_open(editor: list[str], path: str, line: int, column: int) -> list[str]:
    """`path` is absolute, so that no editor takes it for an option or a command."""
    names = (os.path.basename(word).removesuffix(".sh") for word in editor)
    form = next((_FORM_OF[name] for name in names if name in _FORM_OF), _VI)
    return [*editor, *(it.format(path=path, line=line, column=column) for it in form.split())]
