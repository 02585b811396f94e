[(then) (else) (block) (do_block)] @region
(method_parameters [(identifier) @variable (_ name: (identifier) @variable)])
(block_parameters [(identifier) @variable (_ name: (identifier) @variable)])
(lambda_parameters (identifier) @variable)
(_ left: [(identifier) (constant)] @variable "=" right: (_) @value)
(left_assignment_list (identifier) @variable)
(_ left: (instance_variable) @attribute ["=" "||="] right: (_) @value)
