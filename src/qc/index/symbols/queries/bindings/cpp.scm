(for_range_loop type: (_) @typed declarator: (_) @variable right: (_) @elements) @region
(optional_parameter_declaration type: (_) @typed declarator: (_) @variable)
(alias_declaration name: (_) @type_alias type: (_) @typed)
(type_parameter_declaration (type_identifier) @type_parameter)
