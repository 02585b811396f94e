(required_parameter pattern: (identifier) @variable type: (_)? @typed value: (_)? @value)
(optional_parameter pattern: (identifier) @variable type: (_)? @typed)
(required_parameter pattern: (object_pattern (shorthand_property_identifier_pattern) @variable) type: (_) @whole_typed)
(variable_declarator name: (identifier) @variable type: (_) @typed)
; Fields and functions are written `(_ field: ...)`, which compiles many times faster.
(_ name: [(property_identifier) (private_property_identifier)] @attribute type: (_) @typed)
(_ name: [(property_identifier) (private_property_identifier)] @attribute value: (_) @value)
(_ name: (_) @function return_type: (_) @typed)
(_ name: (_) @function value: (_ return_type: (_) @typed))
(type_alias_declaration name: (_) @type_alias value: (_) @typed)
(type_parameter name: (_) @type_parameter constraint: (_)? @typed)
(export_statement "=" . (identifier) @default_export)
(function_type) @region
