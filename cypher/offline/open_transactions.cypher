// This query is one of them. An owner's sign of life never writes.
SHOW TRANSACTIONS YIELD metaData
WHERE metaData.rhg_owner IS NULL
RETURN count(*) AS open
