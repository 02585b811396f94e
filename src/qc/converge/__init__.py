"""The convergence kernel: states, operators, the distance and the search over them."""
