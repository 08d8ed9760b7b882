MATCH (w:Rhg:Word {graph: $graph})
REMOVE w.topic, w.topic_rank
WITH w WHERE $with_subtopics
REMOVE w.subtopic
