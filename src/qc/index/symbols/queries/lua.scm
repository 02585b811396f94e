(function_declaration name: (identifier) @name) @definition.function
(function_declaration name: (dot_index_expression table: (_) @owner field: (_) @name)) @global.function
(function_declaration name: (method_index_expression table: (_) @owner method: (_) @name)) @global.method
(field name: [(identifier) (string)] @name value: (function_definition)) @definition.function

(assignment_statement
  (variable_list . name: (identifier) @alias)
  (expression_list . value: (function_call name: (identifier) @_loader arguments: (arguments (string) @module)))
  (#eq? @_loader "require")) @import
(assignment_statement
  (variable_list . name: (identifier) @alias)
  (expression_list . value: (dot_index_expression
    table: (function_call name: (identifier) @_loader arguments: (arguments (string) @module))
    field: (_) @imported))
  (#eq? @_loader "require")) @import
(function_call name: (identifier) @_loader arguments: (arguments (string) @module) (#eq? @_loader "require")) @import
(function_call arguments: (arguments . (identifier) @_loader . (string) @module) (#eq? @_loader "require")) @import

(assignment_statement
  (variable_list . name: (dot_index_expression table: (identifier) @_self field: (_) @name))
  (#eq? @_self "self")) @member.field
(assignment_statement
  (variable_list . name: (identifier) @name)
  (expression_list . value: (function_definition))) @definition.function
(assignment_statement
  (variable_list . name: [
    (dot_index_expression table: (_) @owner field: (_) @name)
    (bracket_index_expression table: (_) @owner field: (string) @name)])
  (expression_list . value: (function_definition))) @global.function
(chunk (assignment_statement (variable_list name: (dot_index_expression table: (_) @owner field: (_) @name))) @definition.field)
(chunk (assignment_statement (variable_list name: (identifier) @name)) @definition.variable)
(variable_declaration (assignment_statement (variable_list name: (identifier) @name)) @definition.variable)
(variable_declaration (variable_list name: (identifier) @name)) @declaration.variable
(expression_list value: (table_constructor (field name: (identifier) @name) @definition.field))
(function_definition) @scope

(function_call name: [(identifier) @call (dot_index_expression field: (_) @call) (method_index_expression method: (_) @call)])
(assignment_statement (variable_list name: [(identifier) @assignment (dot_index_expression field: (_) @assignment)]))

(comment) @comment
(string) @string
