(compound_statement) @region
(simple_parameter type: (_)? @typed name: (variable_name) @variable)
(property_promotion_parameter type: (_)? @typed name: (variable_name (name) @attribute) @variable)
(assignment_expression left: (variable_name) @variable right: (_) @value)
(foreach_statement (_) . [(variable_name) @variable (pair (variable_name) @variable)])
(catch_clause type: (_) @typed name: (_) @variable)
(property_declaration type: (_) @typed (property_element name: (variable_name (name) @attribute)))
(assignment_expression
  left: (member_access_expression object: (_) @_this name: (name) @attribute)
  right: (_) @value
  (#eq? @_this "$this"))
(function_definition name: (_) @function return_type: (_) @typed)
(method_declaration name: (_) @function return_type: (_) @typed)
