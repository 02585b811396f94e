(package_declaration [(identifier) (scoped_identifier)] @package)
(class_declaration name: (_) @name) @definition.class
(record_declaration name: (_) @name) @definition.class
(record_declaration parameters: (formal_parameters (formal_parameter name: (_) @name) @definition.field))
(interface_declaration name: (_) @name) @definition.interface
(annotation_type_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(enum_constant name: (_) @name) @definition.variant
(superclass (_) @supertype)
(super_interfaces (type_list (_) @supertype))
(extends_interfaces (type_list (_) @supertype))
(object_creation_expression type: (_) @supertype (class_body)) @extension

(method_declaration name: (_) @name body: (_)) @definition.method
(method_declaration name: (_) @name) @declaration.method
(annotation_type_element_declaration name: (_) @name) @definition.method
(constructor_declaration name: (_) @name) @definition.constructor
(compact_constructor_declaration name: (_) @name) @definition.constructor
(field_declaration declarator: (variable_declarator name: (_) @name)) @definition.variable
(constant_declaration declarator: (variable_declarator name: (_) @name)) @definition.constant
(local_variable_declaration declarator: (variable_declarator name: (_) @name)) @definition.variable
[(lambda_expression) (static_initializer)] @scope
(class_body (block) @scope)

(object_creation_expression
  type: [(type_identifier) @call (generic_type (type_identifier) @call) (scoped_type_identifier (type_identifier) @call .)])
(method_reference "::" (identifier) @call)
(method_reference (identifier) @call . "::" . "new")
(assignment_expression left: [(identifier) @assignment (field_access field: (_) @assignment)])
(marker_annotation name: (identifier) @type)
(annotation name: (identifier) @type)
(type_identifier) @type

(import_declaration [(identifier) (scoped_identifier)] @path (asterisk)? @all) @import

[(line_comment) (block_comment)] @comment
(string_literal) @string
