CREATE INDEX rhg_members IF NOT EXISTS FOR (n:Rhg) ON (n.graph)
