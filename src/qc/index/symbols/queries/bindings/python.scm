[(block) (list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @region
(parameters (identifier) @variable)
(lambda_parameters (identifier) @variable)
(default_parameter name: (identifier) @variable)
(typed_parameter . (identifier) @variable type: (_) @typed)
(typed_default_parameter name: (_) @variable type: (_) @typed)
(list_splat_pattern (identifier) @variable)
(dictionary_splat_pattern (identifier) @variable)
(assignment left: (identifier) @variable type: (_)? @typed right: (_)? @value)
(assignment left: (pattern_list (identifier) @variable) right: (_) @values)
(tuple_pattern (identifier) @variable)
(named_expression name: (_) @variable value: (_) @value)
(as_pattern . (_) @value alias: (as_pattern_target (identifier) @variable))
(for_statement left: [(identifier) @variable (pattern_list (identifier) @variable)] right: (_) @elements)
(for_in_clause left: [(identifier) @variable (pattern_list (identifier) @variable)] right: (_) @elements)
(assignment
  left: (attribute object: (identifier) @_self attribute: (_) @attribute)
  type: (_)? @typed
  right: (_)? @value
  (#any-of? @_self "self" "cls"))
(assignment
  left: (pattern_list (attribute object: (identifier) @_self attribute: (_) @attribute))
  right: (_) @values
  (#eq? @_self "self"))
(function_definition name: (_) @function return_type: (_) @typed)
(return_statement (_) @returned)
(type_alias_statement left: (type [(identifier) @type_alias (generic_type (identifier) @type_alias)]) right: (_) @typed)
(class_definition type_parameters: (_ (type (identifier) @type_parameter)))
