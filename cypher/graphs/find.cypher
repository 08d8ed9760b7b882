MATCH (g:Rhg:Graph {name: $graph})
RETURN properties(g) AS settings
