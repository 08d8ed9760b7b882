UNWIND $ids AS id
MATCH (n) WHERE id(n) = id
MATCH (n)-[edge:BPMI|IS_A|SIMILAR|NEAR]->(other)
RETURN collect(id(edge)) AS edges, collect(id) AS sources, collect(id(other)) AS targets
