// Lists of floats are no part of a fingerprint, and may be long.
UNWIND $ids AS id
MATCH (n) WHERE elementId(n) = id
RETURN id, [key IN keys(n) WHERE NOT n[key] IS :: LIST<FLOAT> | [key, n[key]]] AS properties
