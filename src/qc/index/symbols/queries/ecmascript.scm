; What JavaScript and TypeScript share. An inner call or member is written `(_ field: ...)`, which
; compiles faster.

(class_declaration name: (_) @name) @definition.class
(class name: (_) @name) @definition.class
(variable_declarator name: (identifier) @name value: (class !name)) @definition.class
(export_statement value: (class !name) @global.extension)
(_
  function: [(identifier) (member_expression)] @_inherits
  arguments: (arguments . (identifier) @name . (_) @supertype .)
  (#any-of? @_inherits "inherits" "util.inherits")) @extension
(function_declaration name: (_) @name) @definition.function
(generator_function_declaration name: (_) @name) @definition.function
(method_definition name: (property_identifier) @name (#eq? @name "constructor")) @definition.constructor
(method_definition name: [(property_identifier) (private_property_identifier) (string)] @name) @definition.method
(pair
  key: [(property_identifier) (string)] @name
  value: [(arrow_function) (function_expression) (generator_function)]) @definition.method

; Functions and values that are assigned to a module, a prototype, an instance or an object.
(assignment_expression
  left: (_ object: (_) @_exports property: (_) @name)
  right: [(arrow_function) (function_expression) (generator_function)]
  (#any-of? @_exports "exports" "module.exports" "window" "globalThis" "global")) @global.function
(assignment_expression
  left: (_ object: (_) @_exports property: (_) @name)
  right: [(object) (array) (call_expression) (new_expression) (string) (number) (template_string) (regex) (true) (false) (class) (binary_expression)]
  (#any-of? @_exports "exports" "module.exports" "globalThis")) @global.variable
(assignment_expression
  left: (_
    object: (_ object: (_) @owner property: (_) @_prototype)
    property: (_) @name)
  (#eq? @_prototype "prototype")) @global.method
(assignment_expression
  left: (_ object: (_) @name property: (_) @_prototype)
  right: (object)
  (#eq? @_prototype "prototype")) @extension
(assignment_expression
  left: (_ object: (this) property: (_) @name)
  right: [(arrow_function) (function_expression)]) @member.method
(assignment_expression left: (_ object: (this) property: (_) @name)) @member.field
(assignment_expression
  left: (_ object: [(identifier) (member_expression)] @owner property: (_) @name)
  right: [(arrow_function) (function_expression) (generator_function)]
  (#not-eq? @name "exports")) @definition.method
(program (expression_statement (assignment_expression
  left: (identifier) @name
  right: [(arrow_function) (function_expression)]) @definition.function))
(program (expression_statement (assignment_expression
  left: (_ object: [(identifier) (member_expression)] @owner property: (_) @name)
  (#not-match? @owner "^(module|exports|process|document)\\b")) @definition.field))
(_
  function: (member_expression) @_define
  arguments: (arguments . (_) @owner . (string) @name)
  (#eq? @_define "Object.defineProperty")) @definition.field
(assignment_expression right: (function_expression name: (_) @name) @definition.function)
(arguments (function_expression name: (_) @name) @definition.function)
(return_statement (function_expression name: (_) @name) @definition.function)
(export_statement value: (function_expression name: (_) @name) @definition.function)

; `require` and `import()` bind names that are defined elsewhere.
(variable_declarator
  name: [(identifier) @alias (object_pattern)]
  value: [
    (_ function: (_) @_loader arguments: (arguments . (string) @module))
    (await_expression (_ function: (_) @_loader arguments: (arguments . (string) @module)))]
  (#any-of? @_loader "require" "import")) @import
(variable_declarator
  name: (identifier) @alias
  value: (_
    object: (_ function: (identifier) @_loader arguments: (arguments . (string) @module))
    property: (_) @imported)
  (#eq? @_loader "require")) @import
(variable_declarator
  name: (object_pattern [
    (shorthand_property_identifier_pattern) @imported
    (pair_pattern key: (_) @imported value: (identifier) @alias)])
  value: [(_ function: (_) @_loader) (await_expression (_ function: (_) @_loader))]
  (#any-of? @_loader "require" "import"))
(call_expression
  function: [(identifier) (import)] @_loader
  arguments: (arguments [(string) (template_string)] @module)
  (#any-of? @_loader "require" "import")) @import

(variable_declarator
  name: (identifier) @name
  value: [(arrow_function) (function_expression) (generator_function)]) @definition.function
(variable_declarator name: (identifier) @name) @definition.variable
(variable_declarator
  name: [
    (object_pattern [
      (shorthand_property_identifier_pattern) @name
      (pair_pattern value: (identifier) @name)
      (object_assignment_pattern left: (_) @name)])
    (array_pattern (identifier) @name)]) @definition.variable
; The keys of an object that has a name, and of the objects in it.
(variable_declarator value: (object (pair key: [(property_identifier) (string)] @name) @definition.field))
(variable_declarator value: (object (pair value: (object (pair key: (property_identifier) @name) @definition.field))))
; Schemas and routers: `const user = table({ name: text() })`.
(variable_declarator
  value: (_ arguments: (arguments (object (pair key: (property_identifier) @name value: (call_expression)) @definition.field))))
(export_statement value: (object (pair key: (property_identifier) @name) @definition.field))
(_ right: (object (pair key: (property_identifier) @name value: (_) @_value (#not-eq? @name @_value)) @definition.field))

[(arrow_function) (function_expression) (generator_function) (class_static_block)] @scope
; A store's actions are its members: `const useStore = create((set) => ({ add() {} }))`.
(variable_declarator value: (_ arguments: (arguments (arrow_function body: (parenthesized_expression (object))) @open)))
; A function that wraps a whole module hides nothing.
(program (expression_statement [
  (_ function: (parenthesized_expression [(function_expression) (arrow_function)] @open))
  (_ function: (parenthesized_expression) arguments: (arguments (function_expression) @open))
  (_ function: (_ object: (parenthesized_expression (function_expression) @open)))
  (parenthesized_expression (_ function: (function_expression) @open))
  (parenthesized_expression (_ arguments: (arguments (function_expression) @open)))
  (unary_expression (_ function: (function_expression) @open))]))

(new_expression constructor: [(identifier) @call (_ property: (_) @call)])
(call_expression function: [(identifier) @call (_ property: (_) @call)] arguments: (template_string))
(decorator (identifier) @call)
(assignment_expression left: [(identifier) @assignment (_ property: (_) @assignment)])
(augmented_assignment_expression left: [(identifier) @assignment (_ property: (_) @assignment)])

(import_statement source: (_) @module) @import
(import_statement (import_clause (namespace_import (identifier) @alias))) @import
(import_clause (identifier) @default)
(import_specifier name: (_) @imported alias: (_)? @alias)
(export_statement source: (_) @module) @import
(export_statement (namespace_export (_) @alias)) @import
(export_statement "*" @imported)
(export_statement (export_clause (export_specifier name: (_) @imported alias: (_)? @alias)) source: (_))
(export_statement (export_clause) @import)
(export_specifier name: (_) @imported alias: (_) @alias)
(export_statement value: (identifier) @import)
(assignment_expression
  left: (_ object: (_) @_exports property: (_) @alias)
  right: (identifier) @imported
  (#any-of? @_exports "exports" "module.exports")
  (#not-eq? @imported "undefined"))
(assignment_expression
  left: (member_expression) @_exports
  right: (object (pair key: (property_identifier) @alias value: (identifier) @imported))
  (#eq? @_exports "module.exports")
  (#not-eq? @alias @imported))

(decorator) @preamble
(comment) @comment
[(string_fragment) (regex_pattern)] @string
