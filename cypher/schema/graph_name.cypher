// Constraints sit on Rhg, never on a bare Graph, Word or Point, which other people may use.
CREATE CONSTRAINT rhg_graph_name IF NOT EXISTS FOR (n:Rhg) REQUIRE n.name IS UNIQUE
