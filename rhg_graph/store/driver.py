"""The Neo4j driver, imported without the optional libraries that it would pull in.

It loads pandas and pyarrow whenever it can, which takes longer than a whole `similar`. The commands
send it plain lists. The Python API imports pandas first, and so gets the driver complete.
"""

import sys

_OPTIONAL = {"pandas", "pyarrow"}
_hidden = set() if _OPTIONAL & sys.modules.keys() else _OPTIONAL
sys.modules.update(dict.fromkeys(_hidden))  # type: ignore[arg-type]
try:
    import neo4j
    import neo4j.exceptions
    import neo4j.graph
    import neo4j.spatial
finally:
    for _name in _hidden:
        del sys.modules[_name]

__all__ = ["neo4j"]
