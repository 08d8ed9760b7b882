MATCH (w:Rhg:Word {graph: $graph}) WHERE w[$old] IS NOT NULL
SET w[$new] = w[$old]
REMOVE w[$old]
