RETURN EXISTS { (:Rhg {graph: $graph}) } AS found
