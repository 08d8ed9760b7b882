MATCH (g:Rhg:Graph)
RETURN properties(g) AS settings
ORDER BY g.name
