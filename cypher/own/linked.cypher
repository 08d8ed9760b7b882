MATCH (n)-[link:Tokens]->() WHERE link.rhg_graph = $graph
RETURN elementId(n) AS id, count(*) AS links
