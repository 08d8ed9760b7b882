// An owner keeps one transaction open. The server ends it when the owner's connection dies.
SHOW TRANSACTIONS YIELD metaData
WHERE metaData.rhg_owner IS NOT NULL
RETURN metaData.rhg_owner AS owner
