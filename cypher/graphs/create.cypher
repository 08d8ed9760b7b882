CREATE (g:Rhg:Graph)
SET g = $settings
