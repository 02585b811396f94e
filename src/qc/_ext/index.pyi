from qc._reference.index import Searcher as Searcher
from qc._reference.index import build as build
from qc._reference.index import tokenise as tokenise
