CREATE VECTOR INDEX $name IF NOT EXISTS FOR (w:Tokens) ON w.vector
OPTIONS {indexConfig: {`vector.dimensions`: $dim, `vector.similarity_function`: 'cosine'}}
