// A row for each word, not each edge: the driver decodes lists far faster than rows.
MATCH (w:Rhg:Word {graph: $graph})
CALL (w) {
  MATCH (w)-[edge:Tokens]->(other)
  RETURN collect(id(other)) AS targets,
         collect(coalesce(toFloatOrNull(coalesce(edge.pmi, edge.similarity, 1.0)), NaN)) AS pmi,
         collect(CASE WHEN $with_counts THEN coalesce(toIntegerOrNull(edge.count), 0) END) AS count
}
RETURN id(w) AS source, targets, pmi, count
