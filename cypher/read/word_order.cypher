MATCH (w:Rhg:Word {graph: $graph}) WHERE w.word IS :: STRING NOT NULL
RETURN w.word AS word, coalesce(w.next_words, []) AS following, coalesce(w.next_counts, []) AS met,
       coalesce(toIntegerOrNull(w.next_total), 0) AS next_total,
       coalesce(toIntegerOrNull(w.previous_total), 0) AS previous_total
