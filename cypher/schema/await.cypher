// Only our own indexes: someone else's may be failed, or hours from ready.
UNWIND ['rhg_graph_name', 'rhg_word', 'rhg_point', 'rhg_members'] AS name
CALL db.awaitIndex(name, 300)
