(package_header (qualified_identifier) @package)
(class_declaration "interface" name: (_) @name) @definition.interface
(class_declaration (modifiers (class_modifier "enum")) name: (_) @name) @definition.enum
(class_declaration (modifiers (platform_modifier "expect")) name: (_) @name) @declaration.class
(class_declaration name: (_) @name) @definition.class
(object_declaration name: (_) @name) @definition.class
(type_alias type: (identifier) @name) @definition.type
(enum_entry (identifier) @name) @definition.variant
(object_literal) @extension
; A companion's members are its class's, but its supertypes are its own.
(companion_object name: (_) @name @definition.class)
(companion_object (delegation_specifiers) @extension)
(delegation_specifier [
  (user_type) @supertype
  (constructor_invocation (user_type) @supertype)
  (explicit_delegation (user_type) @supertype)])

; An extension function belongs to the type that it extends.
(function_declaration [(user_type) (nullable_type)]? @owner . name: (_) @name (function_body)) @definition.function
(function_declaration name: (_) @name (function_body)) @definition.function
(function_declaration [(user_type) (nullable_type)] @owner . name: (_) @name) @declaration.function
(function_declaration name: (_) @name) @declaration.function
(secondary_constructor "constructor" @name) @definition.constructor
(class_parameter ["val" "var"] (identifier) @name) @definition.field
(property_declaration [(user_type) (nullable_type)] @owner . (variable_declaration (identifier) @name)) @definition.field
(property_declaration (variable_declaration (identifier) @name)) @definition.variable
(property_declaration (multi_variable_declaration (variable_declaration (identifier) @name))) @definition.variable
[(lambda_literal) (anonymous_function) (anonymous_initializer) (getter) (setter)] @scope

(call_expression . [(identifier) @call (navigation_expression (identifier) @call .)])
(infix_expression . (_) . (identifier) @call . (_) .)
(callable_reference (identifier) @call .)
(assignment left: [(identifier) @assignment (navigation_expression (identifier) @assignment .)])
(user_type (identifier) @type)

(import (qualified_identifier) @path "*"? @all (identifier)? @alias) @import

[(line_comment) (block_comment)] @comment
[(string_literal) (multiline_string_literal)] @string
(interpolation) @interpolation
