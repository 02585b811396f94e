[(statements) (for_statement) (if_statement)] @region
(parameter (simple_identifier) @variable . ":" (_) @typed .)
(lambda_parameter name: (simple_identifier) @variable)
(_ name: (pattern bound_identifier: (_) @variable) (type_annotation)? @typed value: (_)? @value)
(_ item: (pattern bound_identifier: (_) @variable) collection: (_) @elements)
(_ bound_identifier: (simple_identifier) @variable . "=" . (_) @value)
(_ "func" . (simple_identifier) @function "->" . (_) @typed)
(type_parameter . (type_identifier) @type_parameter)
