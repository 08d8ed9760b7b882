// Neo4j keeps each node's degree, so this reads no relationships.
MATCH (n:Rhg {graph: $graph})
RETURN count(CASE WHEN n:Word THEN 1 END) AS words,
       sum(COUNT { (n)-[:Tokens]->() }) AS word_edges,
       count(CASE WHEN n:Point THEN 1 END) AS points,
       sum(COUNT { (n)-[:NEAR]->() }) AS point_edges
