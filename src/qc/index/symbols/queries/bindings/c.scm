; Also read for C++ and Objective-C. A declarator stands for the name within it.
[(compound_statement) (for_statement)] @region
(parameter_declaration type: (_) @typed declarator: (_) @variable)
(declaration type: (_) @typed declarator: (_) @variable)
(init_declarator declarator: (_) @variable value: (_) @value)
(field_declaration type: (_) @typed declarator: (_) @attribute)
(function_definition type: (_) @typed declarator: (_) @function)
(type_definition type: [(type_identifier) (struct_specifier !body)] @typed declarator: (type_identifier) @type_alias)
