; Read together with c.scm.

(namespace_definition name: (_) @name) @definition.module
(class_specifier name: (_) @declarator body: (_)) @definition.class
(translation_unit (class_specifier name: (_) @name !body) @declaration.class)
(declaration_list [(class_specifier name: (_) @name !body) (struct_specifier name: (_) @name !body)] @declaration.class)
(template_declaration [(class_specifier name: (type_identifier) @name !body) (struct_specifier name: (type_identifier) @name !body)] @declaration.class)
(base_class_clause [(type_identifier) (template_type) (qualified_identifier)] @supertype)
(alias_declaration name: (_) @name) @definition.type
(concept_definition name: (_) @name) @definition.interface
(namespace_alias_definition name: (_) @name) @definition.alias
(function_definition declarator: (_) @declarator [(pure_virtual_clause) (delete_method_clause)]) @declaration.function
[(lambda_expression) (friend_declaration (declaration))] @scope

(call_expression
  function: [
    (template_function name: (_) @call)
    (qualified_identifier name: [(template_function name: (_) @call) (qualified_identifier name: (template_function name: (_) @call))])
    (field_expression field: (template_method name: (_) @call))])
(new_expression type: [(type_identifier) @call (template_type name: (_) @call) (qualified_identifier name: (type_identifier) @call)])
(destructor_name (identifier) @use)
(field_initializer (field_identifier) @assignment)

(using_declaration "namespace" (_) @path) @all @import
(using_declaration (qualified_identifier) @path) @import

(template_declaration "template" @preamble parameters: (_) @preamble)
(raw_string_literal) @string
