; Calls and operators are written `(_ field: ...)`, which compiles many times faster.

(_
  target: (identifier) @_keyword
  (arguments . (alias) @name)
  (#eq? @_keyword "defmodule")) @definition.module
(_
  target: (identifier) @_keyword
  (arguments . (alias) @name)
  (#eq? @_keyword "defprotocol")) @definition.interface
(_
  target: (identifier) @_keyword
  (arguments . (alias) @supertype (keywords . (pair value: [(alias) @name (list (alias) @name)])))
  (#eq? @_keyword "defimpl")) @extension
; Without `for:`, it is for the module around it.
(_ target: (identifier) @_keyword (arguments . (alias) @supertype) (#eq? @_keyword "defimpl")) @member.extension
(_
  operator: "@"
  operand: (_ target: (identifier) @_attribute (arguments (alias) @supertype))
  (#eq? @_attribute "behaviour"))
(_ target: (identifier) @_keyword (arguments . (alias) @supertype) (#eq? @_keyword "use"))

(_
  target: (identifier) @_keyword
  (arguments . [
    (identifier) @name
    (_ target: (identifier) @name)
    (_ left: [(identifier) @name (_ target: (identifier) @name)] operator: "when")])
  (#match? @_keyword "^def(p|delegate|n|np|macrop?|guardp?)?$")) @definition.function
(_
  target: (identifier) @_keyword
  (arguments [(list (atom) @name) (list (keywords (pair key: (_) @name))) (keywords (pair key: (_) @name))])
  (#any-of? @_keyword "defstruct" "defexception")) @definition.field
(_
  target: (identifier) @_macro
  (arguments . (atom) @name)
  (#match? @_macro "^(field|belongs_to|has_(one|many)|many_to_many|embeds_(one|many))$")) @definition.field

(_
  operator: "@"
  operand: (_
    target: (identifier) @_attribute
    (arguments (_ left: [(identifier) @name (_ target: (identifier) @name)])))
  (#any-of? @_attribute "type" "typep" "opaque")) @definition.type
(_
  operator: "@"
  operand: (_
    target: (identifier) @_attribute
    (arguments (_
      left: [(identifier) @name (_ target: (identifier) @name) (_ left: (_ target: (identifier) @name))])))
  (#any-of? @_attribute "spec" "callback" "macrocallback")) @declaration.function
((_ operator: "@" operand: (_ target: (identifier) @_attribute)) @preamble
  (#any-of? @_attribute "doc" "typedoc" "spec" "impl" "deprecated"))
(_
  operator: "@"
  operand: (_ target: (identifier) @name)
  (#not-match? @name "^(.*doc|spec|.*callback|typep?|opaque|impl|behaviour|.*compile|derive|deprecated|dialyzer|.*tag|enforce_keys|optional_callbacks)$")) @definition.constant
(anonymous_function) @scope

(_ target: (identifier) @call)
(dot left: [(alias) (atom)] right: (identifier) @call)
(_ operator: "|>" right: (identifier) @call)
(_ operator: "&" operand: (_ left: (identifier) @call operator: "/"))
(_ left: (identifier) @assignment operator: "=")
(struct (alias) @type)

(_
  target: (identifier) @_keyword
  (arguments . [(alias) (dot right: (alias))] @path (keywords (pair value: (alias) @alias))?)
  (#eq? @_keyword "alias")) @import
(_
  target: (identifier) @_keyword
  (arguments . (dot left: (_) @module right: (tuple (alias) @path)))
  (#eq? @_keyword "alias")) @import
(_
  target: (identifier) @_keyword
  (arguments . [(alias) (dot right: (alias))] @module)
  (#any-of? @_keyword "import" "require")) @import
(_ target: (identifier) @_keyword (arguments . (alias) @module @import) (#eq? @_keyword "use"))

(comment) @comment
(quoted_content) @string
