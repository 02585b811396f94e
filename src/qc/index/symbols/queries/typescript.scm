; Read together with ecmascript.scm.

(abstract_class_declaration name: (_) @name) @definition.class
(interface_declaration name: (_) @name) @definition.interface
(type_alias_declaration name: (_) @name) @definition.type
(enum_declaration name: (_) @name) @definition.enum
(enum_body [(property_identifier) @name @definition.variant (enum_assignment name: (_) @name) @definition.variant])
(internal_module name: (_) @name) @definition.module
(module name: [(identifier) (nested_identifier)] @name) @definition.module
(extends_clause value: (_) @supertype)
(implements_clause (_) @supertype)
(extends_type_clause type: (_) @supertype)

(function_signature name: (_) @name) @declaration.function
(method_signature name: [(property_identifier) (string)] @name) @declaration.method
(abstract_method_signature name: (_) @name) @declaration.method
(ambient_declaration (_ (variable_declarator name: (identifier) @name) @declaration.variable))
(public_field_definition name: (_) @name value: [(arrow_function) (function_expression)]) @definition.method
(public_field_definition name: [(property_identifier) (private_property_identifier) (string)] @name) @definition.field
(property_signature name: [(property_identifier) (string)] @name) @definition.field
(required_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @name) @member.field
(optional_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @name) @member.field
(variable_declarator
  value: [
    (as_expression (object (pair key: (property_identifier) @name) @definition.field))
    (satisfies_expression (object (pair key: (property_identifier) @name) @definition.field))])

(call_expression
  function: [
    (identifier) @call
    (_ property: (_) @call)
    (await_expression [(identifier) @call (_ property: (_) @call)])]
  type_arguments: (_))
(type_identifier) @type

(import_statement (import_require_clause (identifier) @alias source: (_) @module)) @import
