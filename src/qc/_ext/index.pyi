from qc.kernels.indexing.twins import Searcher as Searcher
from qc.kernels.indexing.twins import build as build
from qc.kernels.indexing.twins import tokenise as tokenise
