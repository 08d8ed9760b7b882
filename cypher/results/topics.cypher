UNWIND range(0, size($words) - 1) AS i
MATCH (w:Rhg {graph: $graph, word: $words[i]})
SET w.topic = $names[$topics[i]], w.topic_rank = $ranks[i],
    w.subtopic = coalesce($part_names[$parts[i]], w.subtopic)
RETURN count(*) AS written
