(function_definition name: (_) @name) @global.function
(declaration_command ["local" "declare" "typeset"] (variable_assignment name: (variable_name) @name)) @definition.variable
(command (variable_assignment name: (variable_name) @name @assignment) @ignored)
; Any other variable is global, wherever it is set.
(variable_assignment name: (variable_name) @name (#match? @name "^[A-Z_][A-Z0-9_]*$")) @global.variable
(variable_assignment name: (variable_name) @name) @definition.variable
(command
  name: (command_name) @_alias
  argument: (concatenation . (word) @name)
  (#eq? @_alias "alias")) @global.alias

(command_name (word) @call)
(command
  name: (command_name) @_runner . argument: (word) @call
  (#any-of? @_runner "run" "trap" "exec" "command" "time" "xargs"))

(command
  name: (command_name) @_loader . argument: (_) @module
  (#any-of? @_loader "source" "." "load")) @import

(comment) @comment
[(string_content) (raw_string) (ansi_c_string) (heredoc_body)] @string
(heredoc_body [(expansion) (simple_expansion) (command_substitution)] @interpolation)
