// The rows of the built-in encoder: all of them, or those that some new texts need.
MATCH (t:Rhg:Term {graph: $graph}) WHERE $terms IS NULL OR t.term IN $terms
RETURN t.term AS term, t.vector AS vector
