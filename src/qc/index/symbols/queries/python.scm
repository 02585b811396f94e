(class_definition name: (_) @name) @definition.class
(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript) (call)] @supertype))
(decorated_definition
  (decorator [(identifier) (attribute)] @_decorator (#match? @_decorator "^(\\w+\\.)?overload$"))
  definition: (function_definition name: (_) @name) @declaration.function)
(function_definition name: (_) @name) @definition.function
(type_alias_statement left: (type [(identifier) @name (generic_type (identifier) @name)])) @definition.type
(lambda) @scope

(assignment left: (identifier) @name right: (lambda)) @definition.function
(assignment
  left: [(identifier) @name (pattern_list (identifier) @name) (tuple_pattern (identifier) @name)]) @definition.variable
(assignment
  left: [
    (attribute object: (identifier) @_self attribute: (_) @name)
    (pattern_list (attribute object: (identifier) @_self attribute: (_) @name))]
  (#any-of? @_self "self" "cls")) @member.field
(assignment left: [(attribute attribute: (_) @assignment) (pattern_list (attribute attribute: (_) @assignment))])
(augmented_assignment left: [(identifier) @assignment (attribute attribute: (_) @assignment)])
(named_expression name: (_) @assignment)

(decorator [(identifier) @call (attribute attribute: (_) @call)])
(type [(identifier) @type (attribute attribute: (_) @type) (binary_operator (identifier) @type)])
(generic_type (identifier) @type)
(type (string (string_content) @type))

(import_statement name: (dotted_name) @module @import)
(import_statement name: (aliased_import name: (_) @module alias: (_) @alias) @import)
(import_from_statement module_name: (_) @module) @import
(import_from_statement name: (dotted_name) @imported)
(import_from_statement name: (aliased_import name: (_) @imported alias: (_) @alias))
(wildcard_import) @imported

(decorator) @preamble
(comment) @comment
(string_content) @string
