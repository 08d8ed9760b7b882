MATCH (w:Rhg:Word {graph: $graph})
REMOVE w.topic, w.topic_rank
