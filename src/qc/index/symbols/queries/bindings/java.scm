[(block) (for_statement) (enhanced_for_statement) (catch_clause) (try_with_resources_statement)] @region
(formal_parameter type: (_) @typed name: (_) @variable)
(spread_parameter (variable_declarator name: (_) @variable))
(catch_formal_parameter (catch_type) @typed name: (_) @variable)
(local_variable_declaration type: (_) @typed declarator: (variable_declarator name: (_) @variable value: (_)? @value))
(field_declaration type: (_) @typed declarator: (variable_declarator name: (_) @attribute))
(constant_declaration type: (_) @typed declarator: (variable_declarator name: (_) @attribute))
(enhanced_for_statement type: (_) @typed name: (_) @variable value: (_) @elements)
(resource type: (_) @typed name: (_) @variable value: (_) @value)
(instanceof_expression right: (_) @typed name: (_) @variable)
(lambda_expression parameters: [(identifier) @variable (inferred_parameters (identifier) @variable)])
(method_declaration type: (_) @typed name: (_) @function)
(type_parameter (type_identifier) @type_parameter (type_bound)? @typed)
; A callback's only parameter is an element.
(method_invocation
  object: (_) @elements
  name: (_) @_method
  arguments: (_ . (lambda_expression parameters: (identifier) @variable) .)
  (#any-of? @_method "map" "forEach" "filter" "anyMatch" "allMatch" "flatMap" "removeIf"))
