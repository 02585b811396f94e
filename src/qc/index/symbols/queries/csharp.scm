(namespace_declaration name: (_) @package)
(file_scoped_namespace_declaration name: (_) @package)
(class_declaration name: (_) @name) @definition.class
(record_declaration "struct" name: (_) @name) @definition.struct
(record_declaration name: (_) @name) @definition.class
(record_declaration (parameter_list (parameter name: (_) @name) @definition.field))
(struct_declaration name: (_) @name) @definition.struct
(interface_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(enum_member_declaration name: (_) @name) @definition.variant
(delegate_declaration name: (_) @name) @definition.type
(base_list [(identifier) (generic_name) (qualified_name) (primary_constructor_base_type)] @supertype)

(method_declaration name: (_) @name body: (_)) @definition.method
(method_declaration name: (_) @name) @declaration.method
(local_function_statement name: (_) @name) @definition.function
(constructor_declaration name: (_) @name) @definition.constructor
(destructor_declaration name: (_) @use) @scope
(property_declaration name: (_) @name) @definition.field
(event_declaration name: (_) @name) @definition.field
(field_declaration (modifier "const") (variable_declaration (variable_declarator name: (_) @name))) @definition.constant
(field_declaration (variable_declaration (variable_declarator name: (_) @name))) @definition.field
(event_field_declaration (variable_declaration (variable_declarator name: (_) @name))) @definition.field
(local_declaration_statement (variable_declaration (variable_declarator name: (_) @name))) @definition.variable
[(lambda_expression) (anonymous_method_expression) (accessor_list) (operator_declaration) (conversion_operator_declaration)] @scope

(invocation_expression
  function: [
    (generic_name (identifier) @call)
    (member_access_expression name: (generic_name (identifier) @call))
    (member_binding_expression name: (generic_name (identifier) @call))])
(object_creation_expression type: [(identifier) @call (generic_name (identifier) @call) (qualified_name name: (identifier) @call)])
(assignment_expression left: [(identifier) @assignment (member_access_expression name: (_) @assignment)])
(variable_declaration type: (identifier) @type)
(parameter type: (identifier) @type)
(property_declaration type: (identifier) @type)
(method_declaration returns: (identifier) @type)
(cast_expression type: (identifier) @type)
(nullable_type (identifier) @type)
(array_type (identifier) @type)
(generic_name (identifier) @type)
(type_argument_list (identifier) @type)
(attribute name: (identifier) @type)

(using_directive name: (_) @alias [(qualified_name) (generic_name) (identifier)] @path .) @import
(using_directive !name [(identifier) (qualified_name)] @module) @import

(comment) @comment
[(string_literal) (verbatim_string_literal) (raw_string_literal) (interpolated_string_expression)] @string
(interpolation) @interpolation
