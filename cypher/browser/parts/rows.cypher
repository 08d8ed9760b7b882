// The table spells out every node that is drawn, vectors and all, so the drawing has a last row of its own.
UNWIND rows
  + CASE WHEN rows = [] THEN [{why: coalesce(why, 'Nothing was found.')}]  // Browser only
         WHEN rows[0].drawn IS NULL THEN [] ELSE [{drawing: [x IN rows | x.drawn]}] END  // Browser only
  AS row
RETURN coalesce(g.name + ': ' + row.why, row.why, g.name) AS graph,  // Browser only
