// Graphs: what is stored, latest first, and how each was matched, fitted and embedded.
MATCH (g:Rhg:Graph)
RETURN g.name AS graph, g.loaded_at AS loaded_at, g.match_method AS matched_by,
       g.embed_method AS embedded_by, COUNT { (:Rhg:Word {graph: g.name}) } AS words,
       g.fit_method AS fitted_by
ORDER BY loaded_at DESC
