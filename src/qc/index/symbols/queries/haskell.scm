(header module: (_) @package)
(data_type name: (_) @name) @definition.type
(newtype name: (_) @name) @definition.type
(type_synonym name: (_) @name) @definition.type
(type_family name: (_) @name) @definition.type
(data_family name: (_) @name) @definition.type
(class name: (_) @name) @definition.interface
(class context: (context context: [
  (apply constructor: (_) @supertype)
  (parens type: (apply constructor: (_) @supertype))
  (tuple (apply constructor: (_) @supertype))]))
(instance name: (_) @supertype patterns: (type_patterns . (_) @name)) @extension
(deriving_instance name: (_) @supertype patterns: (type_patterns . (_) @name)) @extension
(deriving classes: [(name) @supertype (parens (name) @supertype) (tuple (name) @supertype)])
(data_constructor constructor: [(prefix name: (_) @name) (record name: (_) @name) (infix operator: (_) @name)]) @definition.variant
(newtype_constructor name: (_) @name) @definition.variant
(gadt_constructor name: (_) @name) @definition.variant
(field name: (field_name) @name) @member.field
(pattern_synonym (equation synonym: [(constructor) @name (apply function: [(constructor) @name (apply function: (constructor) @name)])])) @definition.variant

(function name: [(variable) @name (prefix_id (operator) @name)]) @definition.function
(function . (infix operator: [(operator) @name (infix_id (variable) @name)]) match: (_)) @definition.function
(bind name: [(variable) @name (prefix_id (operator) @name)]) @definition.function
(signature name: [(variable) @name (prefix_id (operator) @name)]) @declaration.function
(signature names: (binding_list [(variable) @name (prefix_id (operator) @name)])) @declaration.function
(declarations (signature) @preamble)

(apply function: [(variable) @call (constructor) @call (qualified id: (_) @call)])
(infix_id [(variable) @call (qualified id: (_) @call)])
(infix left_operand: [(variable) @call (qualified id: (variable) @call)] operator: (operator) @_operator (#any-of? @_operator "$" "$!" "." "<$>" "=<<"))
(infix operator: (operator) @_operator right_operand: [(variable) @call (qualified id: (variable) @call)] (#any-of? @_operator "." ">>=" "&" "<&>"))
(infix operator: (operator) @call)
(exp (variable) @call)
(field_update field: (field_name) @assignment)
(name) @type

(import module: (_) @module alias: (_)? @alias) @import
(import_name . (_) @imported)
(exports) @import

(pragma) @preamble
[(comment) (haddock)] @comment
(string) @string
