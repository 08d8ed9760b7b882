"""Word graphs, random hyperbolic graphs and word vectors, in Neo4j.

The names in `__all__` are the public API, and everything under the subpackages is internal. Names
load on first use, so that the command line starts quickly.
"""

import lazy_loader

# The public names are listed once, in __init__.pyi, where type checkers find them too.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
