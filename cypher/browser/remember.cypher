// Marks the one graph that saved queries use. A restored copy has another load_id, so it is not marked.
MATCH (g:Rhg:Graph) WHERE g.name = $graph OR g.browsed IS NOT NULL
SET g.browsed = CASE g.name WHEN $graph THEN g.load_id END
