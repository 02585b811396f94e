; Also read for C++ and Objective-C.

(struct_specifier name: (_) @declarator body: (_)) @definition.struct
(union_specifier name: (_) @declarator body: (_)) @definition.struct
(enum_specifier name: (_) @declarator body: (_)) @definition.enum
(enumerator name: (_) @name) @definition.variant
(type_definition type: [(struct_specifier body: (_)) (union_specifier body: (_))] declarator: (type_identifier) @name) @definition.struct
(type_definition type: (enum_specifier body: (_)) declarator: (type_identifier) @name) @definition.enum
; `typedef struct a a` only announces the struct.
(type_definition
  type: (struct_specifier name: (_) @_tag !body)
  declarator: (type_identifier) @name
  (#eq? @_tag @name)) @declaration.type
(type_definition declarator: (_) @declarator) @definition.type
(translation_unit (struct_specifier name: (_) @name !body) @declaration.struct)

(function_definition declarator: (_) @declarator) @definition.function
(field_declaration declarator: (_) @declarator) @definition.field
(declaration (storage_class_specifier "extern") declarator: (_) @declarator) @declaration.variable
(declaration declarator: (_) @declarator) @definition.variable
(preproc_function_def name: (_) @name) @global.macro
(preproc_def name: (_) @name) @global.macro

(assignment_expression left: [(identifier) @assignment (field_expression field: (_) @assignment)])
(field_designator (field_identifier) @assignment)
(type_identifier) @type

(preproc_include path: (_) @module) @import

(comment) @comment
(string_literal) @string
