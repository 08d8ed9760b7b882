// Graphs: what is stored, latest first, and how each was matched and embedded.
MATCH (g:Rhg:Graph)
RETURN g.name AS graph, g.loaded_at AS loaded_at, g.match_method AS matched_by,
       g.embed_method AS embedded_by, COUNT { (:Rhg:Word {graph: g.name}) } AS words
ORDER BY loaded_at DESC
