from qc.kernels.sparse_reference import best as best
from qc.kernels.sparse_reference import jaccard as jaccard
from qc.kernels.sparse_reference import locate as locate
from qc.kernels.sparse_reference import product as product
from qc.kernels.sparse_reference import roots as roots
from qc.kernels.sparse_reference import spread as spread
