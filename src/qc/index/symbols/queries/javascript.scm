; Read together with ecmascript.scm.

(class_heritage (_) @supertype)
(field_definition property: (_) @name value: [(arrow_function) (function_expression)]) @definition.method
(field_definition property: [(property_identifier) (private_property_identifier)] @name) @definition.field

; This grammar takes `default` for a keyword, where TypeScript's takes it for a name.
(export_specifier name: "default" @imported alias: (_)? @alias)
(export_specifier name: (_) @imported alias: "default" @alias)
(import_specifier name: "default" @imported alias: (_) @alias)
