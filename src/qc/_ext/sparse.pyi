from qc._reference.sparse import best as best
from qc._reference.sparse import jaccard as jaccard
from qc._reference.sparse import locate as locate
from qc._reference.sparse import product as product
from qc._reference.sparse import roots as roots
from qc._reference.sparse import spread as spread
