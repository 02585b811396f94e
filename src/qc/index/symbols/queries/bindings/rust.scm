[(block) (for_expression) (if_expression) (while_expression) (match_arm)] @region
(parameter pattern: (identifier) @variable type: (_) @typed)
(closure_parameters (identifier) @variable)
(let_declaration pattern: (identifier) @variable type: (_)? @typed value: (_)? @value)
(for_expression pattern: (identifier) @variable value: (_) @elements)
(tuple_struct_pattern type: (_) (identifier) @variable)
(tuple_pattern (identifier) @variable)
(field_pattern name: (shorthand_field_identifier) @variable)
(let_condition
  pattern: (tuple_struct_pattern type: (_) @_wrapper (identifier) @variable)
  value: (_) @value
  (#any-of? @_wrapper "Some" "Ok"))
(field_declaration name: (_) @attribute type: (_) @typed)
(const_item name: (_) @variable type: (_) @typed)
(static_item name: (_) @variable type: (_) @typed)
(function_item name: (_) @function return_type: (_) @typed)
(function_signature_item name: (_) @function return_type: (_) @typed)
(type_item name: (_) @type_alias type: (_) @typed)
(type_parameter name: (_) @type_parameter bounds: (_)? @typed)
