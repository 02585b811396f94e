(library_name (dotted_identifier_list) @package)
(class_definition name: (_) @name) @definition.class
(class_definition (mixin_application_class (identifier) @name)) @definition.class
(mixin_declaration (identifier) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(enum_constant name: (_) @name) @definition.variant
(extension_type_declaration name: (_) @name) @definition.class
(type_alias "typedef" . (type_identifier) @name . ["=" (type_parameters) (formal_parameter_list)]) @definition.type
(type_alias (type_identifier) @name . (formal_parameter_list)) @definition.type
; An extension has a name of its own, but its members belong to the type that it is on.
(extension_declaration name: (_) @name) @definition.module
(extension_declaration class: (type_identifier) @name) @extension
(superclass (type_identifier) @supertype)
(mixins (type_identifier) @supertype)
(interfaces (type_identifier) @supertype)
(mixin_declaration (type_identifier) @supertype)

(method_declaration
  signature: (method_signature [(function_signature name: (_) @name) (getter_signature name: (_) @name) (setter_signature name: (_) @name)])) @definition.method
(method_declaration
  signature: (method_signature [
    (constructor_signature name: (identifier) @name . parameters: (_))
    (factory_constructor_signature (identifier) @name . (formal_parameter_list))])) @definition.constructor
(declaration [
  (constructor_signature name: (identifier) @name . parameters: (_))
  (constant_constructor_signature (identifier) @name . (formal_parameter_list))
  (redirecting_factory_constructor_signature (identifier) @name . (formal_parameter_list))]) @definition.constructor
(function_declaration signature: (_ name: (_) @name)) @definition.function
(local_function_declaration (lambda_expression parameters: (function_signature name: (_) @name))) @definition.function
((getter_signature name: (_) @name) @definition.function . (function_body) @end)
[(function_signature name: (_) @name) (getter_signature name: (_) @name) (setter_signature name: (_) @name)] @declaration.function
(static_final_declaration . (identifier) @name) @definition.variable
(initialized_identifier . (identifier) @name) @definition.variable
(initialized_variable_definition name: (_) @name) @definition.variable
[(function_body) (function_expression)] @scope

(method_invocation function: [(identifier) @call (unconditional_assignable_selector (identifier) @call .)])
(new_expression (type_identifier) @call)
(const_object_expression (type_identifier) @call)
(assignment_expression left: (assignable_expression [(identifier) @assignment (unconditional_assignable_selector (identifier) @assignment .)] .))
(field_initializer . (identifier) @assignment)
(type_identifier) @type

(import_or_export (_ (configurable_uri) @module)) @import
(import_or_export (library_import (import_specification (configurable_uri) @module (identifier)? @alias))) @import
(combinator "show" (identifier) @imported)
(part_directive (uri) @module) @import

(annotation) @preamble
[(comment) (documentation_comment)] @comment
(string_literal) @string
(template_substitution) @interpolation
