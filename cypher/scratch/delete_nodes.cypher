UNWIND $ids AS id
MATCH (n:Rhg) WHERE id(n) = id AND n.graph = $scratch
DETACH DELETE n
