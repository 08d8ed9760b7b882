// Neo4j reuses ids, so each edge must prove that it still belongs here.
UNWIND $ids AS id
MATCH ()-[edge]->() WHERE id(edge) = id
WITH edge, startNode(edge) AS n WHERE n:Rhg AND n.graph = $scratch
DELETE edge
