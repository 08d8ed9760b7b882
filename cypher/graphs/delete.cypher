MATCH (g:Rhg:Graph {name: $graph})
DETACH DELETE g
