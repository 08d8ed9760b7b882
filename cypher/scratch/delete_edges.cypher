UNWIND $ids AS id
MATCH (n:Rhg) WHERE id(n) = id AND n.graph = $scratch
MATCH (n)-[edge:BPMI|IS_A|SIMILAR|NEAR]->()
WITH edge LIMIT $limit
DELETE edge
RETURN count(*) AS deleted
