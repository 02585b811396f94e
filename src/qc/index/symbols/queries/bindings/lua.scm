(block) @region
(parameters name: (identifier) @variable)
(variable_declaration (assignment_statement (variable_list name: (identifier) @variable) (expression_list) @values))
(for_generic_clause (variable_list name: (identifier) @variable))
(chunk (return_statement (expression_list . (_) @default_export)))
