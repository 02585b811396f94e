[(statement_block) (for_statement) (for_in_statement) (catch_clause) (switch_body)] @region
[(function_expression) (function_declaration) (generator_function)] @own_this
(object (method_definition) @own_this)
(variable_declarator name: (identifier) @variable value: (_)? @value)
(variable_declarator name: (object_pattern (shorthand_property_identifier_pattern) @variable) value: (_) @whole)
(shorthand_property_identifier_pattern) @variable
(pair_pattern value: (identifier) @variable)
(array_pattern (identifier) @variable)
(rest_pattern (identifier) @variable)
(assignment_pattern left: (identifier) @variable)
(arrow_function parameter: (_) @variable)
(catch_clause parameter: (identifier) @variable)
(for_in_statement left: (identifier) @variable right: (_) @elements)
(assignment_expression left: (identifier) @assigned right: (_) @value)
(assignment_expression left: (_ object: (this) property: (_) @attribute) right: (_) @value)
(variable_declarator value: (object (pair key: (property_identifier) @attribute value: (identifier) @value)))
(return_statement (_) @returned)
(arrow_function body: [(call_expression) (new_expression)] @returned)
(export_statement "default" declaration: (_ name: (_) @default_export))
(export_statement value: (_) @default_export)
(assignment_expression left: (member_expression) @_exports right: (_) @default_export (#eq? @_exports "module.exports"))
; A callback's first parameter is an element.
(_
  function: (member_expression object: (_) @elements property: (_) @_method)
  arguments: (arguments . (arrow_function [
    parameter: (_) @variable
    parameters: (_ . [(identifier) @variable (_ pattern: (identifier) @variable)])]))
  (#any-of? @_method "map" "forEach" "filter" "find" "some" "every" "flatMap" "findIndex"))
