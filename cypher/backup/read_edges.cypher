MATCH (n:Rhg {graph: $graph})
RETURN id(n) AS source, [(n)-[edge]->(other) | [type(edge), id(other), properties(edge)]] AS edges
