(class_declaration declaration_kind: "extension" name: (_) @name) @extension
(class_declaration declaration_kind: "struct" name: (_) @name) @definition.struct
(class_declaration declaration_kind: "enum" name: (_) @name) @definition.enum
(class_declaration declaration_kind: ["class" "actor"] name: (_) @name) @definition.class
(protocol_declaration name: (type_identifier) @name) @definition.interface
(typealias_declaration "typealias" . name: (type_identifier) @name) @definition.type
(associatedtype_declaration name: (type_identifier) @name) @declaration.type
(enum_entry name: (simple_identifier) @name) @definition.variant
(inheritance_specifier inherits_from: (_) @supertype)

(protocol_function_declaration name: (simple_identifier) @name) @declaration.method
; Naming `function_declaration` here would make the query several times slower to compile.
(_ "func" . (simple_identifier) @name) @definition.function
(function_declaration) @scope
(macro_declaration (simple_identifier) @name) @definition.macro
(init_declaration "init" @name body: (_)) @definition.constructor
(init_declaration "init" @name) @declaration.constructor
(deinit_declaration "deinit" @name) @definition.method
(subscript_declaration "subscript" @name) @definition.method
(property_declaration name: (pattern bound_identifier: (_) @name)) @definition.variable
(protocol_property_declaration name: (pattern bound_identifier: (_) @name)) @declaration.field
[(lambda_literal) (computed_property) (willset_didset_block)] @scope

(call_expression
  . [(simple_identifier) @call (_ suffix: (navigation_suffix suffix: (_) @call))]
  (call_suffix (lambda_literal)))
(constructor_expression constructed_type: (user_type (type_identifier) @call))
(directly_assignable_expression [(simple_identifier) @assignment (_ suffix: (navigation_suffix suffix: (_) @assignment))])
(type_identifier) @type

(import_declaration (identifier) @module) @import

[(comment) (multiline_comment)] @comment
[(line_str_text) (multi_line_str_text) (raw_str_part) (raw_str_end_part)] @string
