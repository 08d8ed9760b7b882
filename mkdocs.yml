site_name: rhg-graph
strict: true
# So that the site opens from the disk too.
use_directory_urls: false
exclude_docs: "*.py*"
hooks: [docs/site_pages.py]
theme:
  name: material
  font: false
  features: [navigation.sections, navigation.footer, content.code.copy]
markdown_extensions: [pymdownx.highlight, pymdownx.superfences, { toc: { permalink: true } }]
validation: { omitted_files: warn, anchors: warn, unrecognized_links: warn }
nav:
  - index.md
  - tutorial.md
  - How-to:
      - how-to/documents.md
      - how-to/words.md
      - how-to/networks.md
      - how-to/ontologies.md
      - how-to/own-graph.md
      - how-to/vectors.md
      - how-to/python.md
      - how-to/plots.md
      - how-to/browser.md
      - how-to/neo4j.md
      - how-to/clusters.md
  - Reference:
      - reference/commands.md
      - reference/python.md
      - reference/text.md
      - reference/files.md
      - reference/schema.md
      - reference/measures.md
      - reference/limits.md
      - reference/theory.md
  - Explanation:
      - explanation/rhg.md
      - explanation/matching.md
      - explanation/fitting.md
      - explanation/thesis.md
  - The project: [results.md, development.md, CHANGELOG.md]
