(namespace_definition name: (_) @package)
(class_declaration name: (_) @name) @definition.class
(interface_declaration name: (_) @name) @definition.interface
(trait_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(enum_case name: (_) @name) @definition.variant
(anonymous_class) @extension
(base_clause [(name) (qualified_name)] @supertype)
(class_interface_clause [(name) (qualified_name)] @supertype)
(use_declaration [(name) (qualified_name)] @supertype)

(function_definition name: (_) @name) @definition.function
(method_declaration name: (_) @name body: (_)) @definition.method
(method_declaration name: (_) @name) @declaration.method
(const_declaration (const_element . (name) @name)) @definition.constant
(property_declaration (property_element name: (variable_name (name) @name))) @definition.field
(property_promotion_parameter name: (variable_name (name) @name)) @member.field
(function_call_expression
  function: [(name) @_define (qualified_name (name) @_define)]
  arguments: (arguments . (argument [(string) (encapsed_string)] @name))
  (#eq? @_define "define")) @global.constant
(assignment_expression left: (variable_name (name) @name)) @definition.variable
[(anonymous_function) (arrow_function)] @scope

(object_creation_expression [(name) @call (qualified_name (name) @call)])
(assignment_expression
  left: [(member_access_expression name: (name) @assignment) (scoped_property_access_expression name: (variable_name (name) @assignment))])
(augmented_assignment_expression left: [(variable_name (name) @assignment) (member_access_expression name: (name) @assignment)])
(named_type [(name) @type (qualified_name (name) @type)])

(namespace_use_declaration (namespace_name)? @module) @import
(namespace_use_clause . [(name) (qualified_name)] @path alias: (_)? @alias)
([
  (require_expression (_) @module)
  (require_once_expression (_) @module)
  (include_expression (_) @module)
  (include_once_expression (_) @module)] @import
  (#match? @module "['\"]"))

(comment) @comment
[(string_content) (nowdoc_string) (text)] @string
