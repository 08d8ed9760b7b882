MATCH (w:Rhg:Word {graph: $graph})
OPTIONAL MATCH (w)-[assigned:ASSIGNED_TO]->(:Rhg:Point)
DELETE assigned
