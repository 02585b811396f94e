(package_clause (package_identifier) @package)
(function_declaration name: (_) @name) @definition.function
(method_declaration
  receiver: (parameter_list (parameter_declaration type: (_) @owner))
  name: (_) @name) @definition.method
(type_spec name: (_) @name type: (struct_type)) @definition.struct
(type_spec name: (_) @name type: (interface_type)) @definition.interface
(type_spec name: (_) @name) @definition.type
(type_alias name: (_) @name) @definition.type
(method_elem name: (_) @name) @declaration.method
(field_declaration name: (_) @name) @definition.field
(const_spec (identifier) @name) @definition.constant
(var_spec (identifier) @name) @definition.variable
(short_var_declaration left: (expression_list (identifier) @name)) @definition.variable
(func_literal) @scope

; Embedding is the nearest that Go has to a supertype.
(type_spec type: (struct_type (field_declaration_list (field_declaration !name type: (_) @supertype))))
(type_spec type: (interface_type (type_elem . [(type_identifier) (qualified_type) (generic_type)] @supertype .)))

; var _ Interface = (*Type)(nil)
(var_spec
  name: (identifier) @_blank (#eq? @_blank "_")
  type: (_) @supertype
  value: (expression_list
    (call_expression function: (identifier) @_new (#eq? @_new "new") arguments: (argument_list (_) @name)))) @extension
(var_spec
  name: (identifier) @_blank (#eq? @_blank "_")
  type: (_) @supertype
  value: (expression_list [
    (call_expression function: (parenthesized_expression) @name)
    (composite_literal type: (_) @name)
    (unary_expression operand: (composite_literal type: (_) @name))])) @extension

(assignment_statement left: (expression_list [(identifier) @assignment (selector_expression field: (_) @assignment)]))
(keyed_element key: (literal_element (identifier) @assignment))
(call_expression function: (index_expression operand: [(identifier) @call (selector_expression field: (_) @call)]))
(call_expression function: [(identifier) @call (selector_expression field: (_) @call)] type_arguments: (_))
(type_conversion_expression type: (generic_type type: [(type_identifier) @call (qualified_type name: (_) @call)]))
(type_identifier) @type

(import_spec name: (_)? @alias path: (_) @module) @import

(comment) @comment
[(interpreted_string_literal) (raw_string_literal)] @string
