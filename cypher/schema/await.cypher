// Only our own indexes: someone else's may be failed, or hours from ready.
UNWIND $names AS name
CALL db.awaitIndex(name, 300)
