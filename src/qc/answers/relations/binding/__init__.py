"""Works out what a name in the code refers to, as far as the source declares it.

`expressions`, `annotations` and `declarations` read the text before a name, a written type and a
definition's head. `names` finds what a file defines or imports, `variables` what a function does,
and `types` adds inheritance and members. With those, `binder` gives each expression one of the
`meanings`, or None if the source does not say. `targets` and `constructors` then judge whether
that is the definition that was asked about.

`rules` holds what differs between languages, and `library` what is known of code outside the tree.
"""
