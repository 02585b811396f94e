[(block) (for_statement) (foreach_statement) (catch_clause) (using_statement)] @region
(parameter type: (_)? @typed name: (_) @variable)
(implicit_parameter) @variable
(variable_declaration type: (_) @typed (variable_declarator name: (_) @variable))
(variable_declarator name: (_) @variable (_) @value .)
(property_declaration type: (_) @typed name: (_) @attribute)
(foreach_statement type: (_) @typed left: (identifier) @variable right: (_) @elements)
(declaration_pattern type: (_) @typed name: (_) @variable)
(declaration_expression type: (_) @typed name: (_) @variable)
(catch_declaration type: (_) @typed name: (_) @variable)
(method_declaration returns: (_) @typed name: (_) @function)
(type_parameter name: (_) @type_parameter)
