"""Everything that talks to Neo4j, and the private local server."""
