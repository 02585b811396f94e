(call
  target: (identifier) @_keyword
  (arguments . (alias) @name)
  (#eq? @_keyword "defmodule")) @definition.module
(call
  target: (identifier) @_keyword
  (arguments . (alias) @name)
  (#eq? @_keyword "defprotocol")) @definition.interface
(call
  target: (identifier) @_keyword
  (arguments . (alias) @supertype (keywords . (pair value: [(alias) @name (list (alias) @name)]))?)
  (#eq? @_keyword "defimpl")) @extension
(unary_operator
  operator: "@"
  operand: (call target: (identifier) @_attribute (arguments (alias) @supertype))
  (#eq? @_attribute "behaviour"))
(call target: (identifier) @_keyword (arguments . (alias) @supertype) (#eq? @_keyword "use"))

(call
  target: (identifier) @_keyword
  (arguments . [
    (identifier) @name
    (call target: (identifier) @name)
    (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "when")])
  (#match? @_keyword "^def(p|delegate|n|np|macrop?|guardp?)?$")) @definition.function
(call
  target: (identifier) @_keyword
  (arguments [(list (atom) @name) (list (keywords (pair key: (_) @name))) (keywords (pair key: (_) @name))])
  (#any-of? @_keyword "defstruct" "defexception")) @definition.field
(call
  target: (identifier) @_macro
  (arguments . (atom) @name)
  (#match? @_macro "^(field|belongs_to|has_(one|many)|many_to_many|embeds_(one|many))$")) @definition.field

(unary_operator
  operator: "@"
  operand: (call
    target: (identifier) @_attribute
    (arguments (binary_operator left: [(identifier) @name (call target: (identifier) @name)])))
  (#any-of? @_attribute "type" "typep" "opaque")) @definition.type
(unary_operator
  operator: "@"
  operand: (call
    target: (identifier) @_attribute
    (arguments (binary_operator
      left: [(identifier) @name (call target: (identifier) @name) (binary_operator left: (call target: (identifier) @name))])))
  (#any-of? @_attribute "spec" "callback" "macrocallback")) @declaration.function
((unary_operator operator: "@" operand: (call target: (identifier) @_attribute)) @preamble
  (#any-of? @_attribute "doc" "typedoc" "spec" "impl" "deprecated"))
(unary_operator
  operator: "@"
  operand: (call target: (identifier) @name)
  (#not-match? @name "^(.*doc|spec|.*callback|typep?|opaque|impl|behaviour|.*compile|derive|deprecated|dialyzer|.*tag|enforce_keys|optional_callbacks)$")) @definition.constant
(anonymous_function) @scope

(call target: [(identifier) @call (dot left: [(alias) (atom)] right: (identifier) @call)])
(binary_operator operator: "|>" right: (identifier) @call)
(unary_operator operator: "&" operand: (binary_operator left: (identifier) @call operator: "/"))
(binary_operator left: (identifier) @assignment operator: "=")
(struct (alias) @type)

(call
  target: (identifier) @_keyword
  (arguments . (alias) @path (keywords (pair value: (alias) @alias))?)
  (#eq? @_keyword "alias")) @import
(call
  target: (identifier) @_keyword
  (arguments . (dot left: (alias) @module right: (tuple (alias) @path)))
  (#eq? @_keyword "alias")) @import
(call
  target: (identifier) @_keyword
  (arguments . (alias) @module)
  (#any-of? @_keyword "import" "require")) @import
(call target: (identifier) @_keyword (arguments . (alias) @module @import) (#eq? @_keyword "use"))

(comment) @comment
(quoted_content) @string
