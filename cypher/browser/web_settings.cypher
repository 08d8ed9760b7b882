// Where a server offers Browser. Only its administrators may ask.
SHOW SETTINGS YIELD name, value
WHERE name IN ['server.http.listen_address', 'server.https.listen_address', 'server.https.enabled']
RETURN name, value
