; A call is written `(_ method: ...)`, which compiles many times faster.

(class name: (_) @name) @definition.class
(module name: (_) @name) @definition.module
(superclass [(constant) @supertype (scope_resolution) @supertype (element_reference) @supertype (_ receiver: (_) @supertype)])
(_
  method: (identifier) @_mixin
  arguments: (argument_list [(constant) (scope_resolution)] @supertype)
  (#any-of? @_mixin "include" "prepend" "extend"))
(assignment
  left: (constant) @name
  right: (_ receiver: (constant) @_maker method: (identifier) @_new)
  (#any-of? @_maker "Struct" "Class" "Data" "Module")
  (#any-of? @_new "new" "define")) @definition.class
(assignment
  left: (constant)
  right: (_ receiver: (constant) @_maker arguments: (argument_list . [(constant) (scope_resolution)] @supertype))
  (#eq? @_maker "Class"))

(method name: [(setter name: (_) @name) (identifier) @name (constant) @name (operator) @name]) @definition.function
(singleton_method object: (constant) @owner name: (identifier) @name) @definition.method
(singleton_method name: [(setter name: (_) @name) (identifier) @name (constant) @name (operator) @name]) @definition.method
(alias name: (_) @name) @definition.alias

; Methods that a macro makes.
(_
  method: (identifier) @_macro
  arguments: (argument_list [(simple_symbol) (string)] @name)
  (#match? @_macro "^([cm]?attr(_accessor|_reader|_writer)?|class_attribute|config_accessor)$")) @definition.field
(_
  method: (identifier) @_macro
  arguments: (argument_list . [(simple_symbol) (string . (string_content) .)] @name)
  (#eq? @_macro "alias_method")) @definition.alias
(_
  method: (identifier) @_macro
  arguments: (argument_list . (simple_symbol) @name)
  (#match? @_macro "^(define(_singleton)?_method|scope|has_many|has_one|belongs_to|has_and_belongs_to_many|attribute)$")) @definition.method
(_
  method: (identifier) @_macro
  arguments: (argument_list (simple_symbol) @name (pair key: (hash_key_symbol) @_to))
  (#eq? @_macro "delegate") (#eq? @_to "to")) @definition.alias
(_
  method: (identifier) @_macro
  arguments: (argument_list . (_) (simple_symbol) @name)
  (#match? @_macro "^def_delegators?$")) @definition.alias
(_
  receiver: (constant) @_maker
  arguments: (argument_list (simple_symbol) @name @definition.field)
  (#any-of? @_maker "Struct" "Data"))

(assignment left: [(constant) (scope_resolution)] @name) @definition.constant
(assignment left: [(instance_variable) (class_variable)] @name) @member.field
(operator_assignment left: [(instance_variable) (class_variable)] @name operator: "||=") @member.field
(assignment left: (global_variable) @name) @global.variable
(assignment left: (identifier) @assignment)
(assignment left: (_ method: (_) @assignment))
(operator_assignment left: [(identifier) @assignment (instance_variable) @assignment (_ method: (_) @assignment)])

(_ method: (identifier) @call)
(_ receiver: [(constant) @call (scope_resolution name: (_) @call)] method: (identifier) @_new (#eq? @_new "new"))
(body_statement (identifier) @call)
(then (identifier) @call)

(_
  method: (identifier) @_loader
  arguments: (argument_list (string) @module .)
  (#any-of? @_loader "require" "require_relative" "load" "autoload")) @import
(_
  method: (identifier) @_loader
  arguments: (argument_list . [(call) (binary)] @module .)
  (#eq? @_loader "require")
  (#match? @module "^(File[.]|__dir__)")) @import

(comment) @comment
[(string_content) (heredoc_content) (uninterpreted)] @string
