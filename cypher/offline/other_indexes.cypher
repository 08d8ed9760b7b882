// Every constraint has an index, and every database starts with the two for lookups.
SHOW INDEXES YIELD name, type
WHERE type <> 'LOOKUP' AND NOT name IN $own
RETURN name
