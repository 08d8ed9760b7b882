UNWIND range(0, size($ids) - 1) AS i
MATCH (n) WHERE elementId(n) = $ids[i]
MATCH (n)-[link]->(other) WHERE type(link) = $type
RETURN i, collect([elementId(other), link.distance]) AS links
