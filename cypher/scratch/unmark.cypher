MATCH (s:Rhg:Scratch {scratch: $scratch})
DELETE s
