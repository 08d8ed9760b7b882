MATCH (w:Rhg:Word {graph: $graph, word: $word})
CALL (w) {
  MATCH (w)-[edge:Tokens]-(other:Rhg:Word) WHERE other <> w
  WITH edge, other, CASE WHEN edge:IS_A THEN
         CASE WHEN startNode(edge) = w THEN 'ancestor' ELSE 'descendant' END END AS relation,
       CASE WHEN startNode(edge) = w THEN 'out' ELSE 'in' END AS direction
  ORDER BY relation, edge.pmi DESC, edge.similarity DESC, other.degree DESC, other.word, direction DESC
  LIMIT $top
  RETURN collect(CASE WHEN $is_directed THEN {word: other.word, direction: direction,
                                              count: edge.count, pmi: edge.pmi}
                      WHEN relation IS NULL THEN {word: other.word, count: edge.count,
                                                   pmi: coalesce(edge.pmi, edge.similarity)}
                      ELSE {word: other.word, relation: relation} END) AS neighbours
}
RETURN id(w) AS id, w.count AS count, w.poincare AS poincare, w.topic AS topic, neighbours,
       CASE WHEN w:Document THEN w.text END AS text,
       {r: w.fit_r, theta: w.fit_theta, direction: w.fit_direction,
        r_out: w.fit_r_out, r_in: w.fit_r_in} AS polar,
       COUNT { (w)-[:Tokens]->() } AS links_out, COUNT { (w)<-[:Tokens]-() } AS links_in,
       [key IN keys(w) WHERE key = 'label' OR key STARTS WITH 'attr_' | [key, w[key]]] AS description,
       head([(w)-[:ASSIGNED_TO]->(p:Rhg:Point) |
             p {.index, .r, .theta, .direction, degree: COUNT { (p)-[:NEAR]-() }}]) AS point
