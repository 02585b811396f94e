[(then) (else) (block) (do_block)] @region
(method_parameters [(identifier) @variable (_ name: (identifier) @variable)])
(block_parameters [(identifier) @variable (_ name: (identifier) @variable)])
(lambda_parameters (identifier) @variable)
(assignment left: (identifier) @variable right: (_) @value)
(left_assignment_list (identifier) @variable)
(assignment left: (constant) @variable right: (_) @value)
(assignment left: (instance_variable) @attribute right: (_) @value)
(operator_assignment left: (instance_variable) @attribute right: (_) @value)
