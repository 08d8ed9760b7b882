// A null value removes its key.
MATCH (g:Rhg:Graph {name: $graph})
SET g += $settings
