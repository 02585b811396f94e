; Rendering a component calls it.
(jsx_opening_element name: [(identifier) @call (_ property: (_) @call)])
(jsx_self_closing_element name: [(identifier) @call (_ property: (_) @call)])
(jsx_text) @string
