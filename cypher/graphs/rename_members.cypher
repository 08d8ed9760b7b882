MATCH (n:Rhg {graph: $old})
SET n.graph = $new
