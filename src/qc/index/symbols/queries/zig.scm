(variable_declaration
  ["const" "var"] . (identifier) @alias
  (builtin_function (builtin_identifier) @_loader (arguments (string) @module))
  (#eq? @_loader "@import")) @import
(variable_declaration
  ["const" "var"] . (identifier) @alias
  (field_expression
    object: (builtin_function (builtin_identifier) @_loader (arguments (string) @module))
    member: (_) @imported) .
  (#eq? @_loader "@import")) @import
(builtin_function (builtin_identifier) @_loader (arguments (string) @module) (#eq? @_loader "@import")) @import

(variable_declaration "const" . (identifier) @name [(struct_declaration) (union_declaration) (opaque_declaration)]) @definition.struct
(variable_declaration "const" . (identifier) @name [(enum_declaration) (error_set_declaration)]) @definition.enum
(variable_declaration
  "const" . (identifier) @name
  (field_expression member: (_) @_member) .
  (#eq? @name @_member)) @declaration.alias
(variable_declaration "const" . (identifier) @name) @definition.constant
(variable_declaration "var" . (identifier) @name) @definition.variable
; A function that returns a type is how a generic type is written.
(function_declaration name: (_) @name type: (builtin_type) @_returns (#eq? @_returns "type")) @definition.type
(function_declaration name: (_) @name body: (_)) @definition.function
(function_declaration name: (_) @name) @declaration.function
(enum_declaration (container_field name: (identifier) @name) @definition.variant)
(error_set_declaration (identifier) @name @definition.variant)
(container_field name: (identifier) @name) @definition.field
[(test_declaration) (comptime_declaration)] @scope

(variable_declaration . [(identifier) @assignment (field_expression member: (_) @assignment)])
(assignment_expression left: [(identifier) @assignment (field_expression member: (_) @assignment)])
(parameter type: (identifier) @type)
(container_field type: (identifier) @type)
(function_declaration type: (identifier) @type)
(pointer_type (identifier) @type)
(struct_initializer . (identifier) @type)

(comment) @comment
[(string) (multiline_string)] @string
