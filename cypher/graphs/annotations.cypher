// What is on the graph's nodes, or joined to them, that no step writes.
CALL () {
  MATCH (n:Rhg {graph: $graph}) RETURN n
  UNION
  MATCH (n:Rhg:Graph {name: $graph}) RETURN n
}
CALL (n) {
  UNWIND CASE WHEN $has_links THEN [n] ELSE [] END AS start
  MATCH (start)-[link]-(other)
  WITH n, link, other:Rhg AND coalesce(other.graph, other.name, '') = $graph AS is_inside
  WHERE NOT is_inside OR (NOT type(link) IN $types AND startNode(link) = n)
  RETURN 'relationship' AS kind, type(link) AS name, is_inside
  UNION ALL
  UNWIND labels(n) AS name
  WITH name WHERE NOT name IN $labels
  RETURN 'label' AS kind, name, true AS is_inside
  UNION ALL
  UNWIND keys(n) AS name
  WITH n, name WHERE NOT (name IN $properties OR name STARTS WITH 'attr_' OR n:Graph)
  RETURN 'property' AS kind, name, true AS is_inside
}
RETURN kind, name, is_inside, count(*) AS count
ORDER BY is_inside, count DESC, name
