"""Word graphs, random hyperbolic graphs and word vectors, in Neo4j."""
