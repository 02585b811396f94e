(struct_item name: (_) @name) @definition.struct
(union_item name: (_) @name) @definition.struct
(enum_item name: (_) @name) @definition.enum
(enum_variant name: (_) @name) @definition.variant
(trait_item name: (_) @name) @definition.interface
(trait_item bounds: (trait_bounds [(type_identifier) (scoped_type_identifier) (generic_type)] @supertype))
(attribute (identifier) @_derive arguments: (token_tree (identifier) @derived . ["," ")"]) (#eq? @_derive "derive"))
(type_item name: (_) @name) @definition.type
(associated_type name: (_) @name) @declaration.type
(impl_item trait: (_)? @supertype type: (_) @name) @extension
(mod_item name: (_) @name body: (_)) @definition.module
(mod_item name: (_) @name) @declaration.module
(function_item name: (_) @name) @definition.function
(function_signature_item name: (_) @name) @declaration.function
(macro_definition name: (_) @name) @definition.macro
(field_declaration name: (_) @name) @definition.field
(const_item name: (_) @name) @definition.constant
(static_item name: (_) @name) @definition.constant
(let_declaration pattern: (identifier) @name) @definition.variable
(closure_expression) @scope

(generic_function function: [(identifier) @call (scoped_identifier name: (_) @call) (field_expression field: (_) @call)])
(macro_invocation macro: [(identifier) @call (scoped_identifier name: (_) @call)])
(token_tree (identifier) @call . "!")
(assignment_expression left: [(identifier) @assignment (field_expression field: (_) @assignment)])
(compound_assignment_expr left: [(identifier) @assignment (field_expression field: (_) @assignment)])
(field_initializer field: (_) @assignment)
(type_identifier) @type

(use_declaration) @import
(use_declaration argument: [(identifier) (scoped_identifier)] @path)
(scoped_use_list path: (_) @module) @import
(use_list [(identifier) (scoped_identifier) (self)] @path)
(use_as_clause path: (_) @path alias: (_) @alias)
(use_wildcard) @path
(extern_crate_declaration name: (_) @module alias: (_)? @alias) @import

(attribute_item) @preamble
[(line_comment) (block_comment)] @comment
(string_content) @string
