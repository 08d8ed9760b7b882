// Quicker than naming them. If all that leave its nodes are ours and stay inside, and as many
// arrive, none comes from outside.
MATCH (n:Rhg {graph: $graph})
WITH sum(COUNT { (n)-[:Tokens]->() } + COUNT { (n)-[:NEAR]->() }
         + COUNT { (n)-[:ASSIGNED_TO]->() }) AS ours,
     sum(COUNT { (n)-->() }) AS leaving, sum(COUNT { (n)<--() }) AS arriving
RETURN ours <> leaving OR ours <> arriving OR EXISTS { (:Rhg:Graph {name: $graph})--() } OR EXISTS {
  MATCH (:Rhg {graph: $graph})-->(other)
  WITH DISTINCT other
  WITH other WHERE NOT (other:Rhg AND coalesce(other.graph, '') = $graph)
  RETURN other
} AS found
