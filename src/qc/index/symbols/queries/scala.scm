(package_clause name: (_) @package)
(class_definition name: (_) @name) @definition.class
(trait_definition name: (_) @name) @definition.interface
(object_definition name: (_) @name) @definition.class
(package_object name: (_) @name) @definition.module
(enum_definition name: (_) @name) @definition.enum
(simple_enum_case name: (_) @name) @definition.variant
(full_enum_case name: (_) @name) @definition.class
(type_definition name: (_) @name) @definition.type
(extends_clause [(type_identifier) (generic_type) (stable_type_identifier)] @supertype)
(extends_clause (compound_type (_) @supertype))
(instance_expression
  [(type_identifier) @supertype (generic_type) @supertype (stable_type_identifier) @supertype (compound_type (_) @supertype)]
  (template_body)) @extension
(given_definition name: (_) @name return_type: (_) @supertype body: (with_template_body)) @definition.class
(given_definition name: (_) @name) @definition.variable
(given_definition !name return_type: (_) @supertype) @extension
(extension_definition parameters: (parameters (parameter type: (_) @name))) @extension

(function_definition name: (_) @name (#eq? @name "this")) @definition.constructor
(function_definition name: (_) @name) @definition.function
(function_declaration name: (_) @name) @declaration.function
(class_parameter name: (_) @name) @definition.field
(val_definition pattern: [(identifier) @name (identifiers (identifier) @name) (tuple_pattern (identifier) @name)]) @definition.variable
(var_definition pattern: (identifier) @name) @definition.variable
(val_declaration name: (_) @name) @declaration.variable
(var_declaration name: (_) @name) @declaration.variable
[(lambda_expression) (block) (indented_block) (case_block)] @scope

(call_expression function: [(identifier) @call (field_expression field: (_) @call)])
(generic_function function: [(identifier) @call (field_expression field: (_) @call)])
(infix_expression operator: (identifier) @call)
(instance_expression [(type_identifier) @call (generic_type type: (type_identifier) @call)])
(assignment_expression left: [(identifier) @assignment (field_expression field: (_) @assignment)])
(type_identifier) @type

(import_declaration . (identifier) @path (identifier) @path .)
(import_declaration) @import
(namespace_selectors (identifier) @imported)
(namespace_wildcard) @imported
(arrow_renamed_identifier name: (_) @imported alias: (_) @alias)
(as_renamed_identifier name: (_) @imported alias: (_) @alias)
(import_declaration . (identifier) @module (identifier) @module . [(namespace_selectors) (namespace_wildcard) (as_renamed_identifier)]) @import
(import_declaration . (identifier) @module . [(namespace_selectors) (namespace_wildcard) (as_renamed_identifier)]) @import

[(comment) (block_comment)] @comment
[(string) (interpolated_string)] @string
(interpolation) @interpolation
