UNWIND $ids AS id
MATCH (n) WHERE elementId(n) = id
MATCH (n)-[link]->() WHERE type(link) = $type AND link.rhg_graph = $graph
DELETE link
