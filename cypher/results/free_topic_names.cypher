// Until `topics` has been run on a graph, these names are its user's.
MATCH (w:Rhg:Word {graph: $graph})
WHERE coalesce(w.topic, w.topic_rank) IS NOT NULL
WITH w, (w.topic IS NOT NULL AND w.attr_topic IS NOT NULL)
     OR (w.topic_rank IS NOT NULL AND w.attr_topic_rank IS NOT NULL) AS clashes
SET w.attr_topic = coalesce(w.topic, w.attr_topic),
    w.attr_topic_rank = coalesce(w.topic_rank, w.attr_topic_rank)
RETURN count(*) AS moved, count(CASE WHEN clashes THEN 1 END) AS clashes
