// Constraints sit on Rhg, never on a bare Graph, Word or Point, which other people may use.
// With `format` in the key, users stay free to give their words a `name`.
CREATE CONSTRAINT rhg_graph_name IF NOT EXISTS FOR (n:Rhg) REQUIRE (n.name, n.format) IS UNIQUE
