(formal_parameters (identifier) @variable)
(field_definition property: (_) @attribute value: (_) @value)
