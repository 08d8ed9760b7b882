# Neo4j from the official image, and the command line beside it. See docs/how-to/neo4j.md.
services:
  neo4j:
    image: neo4j:5.26.30-community
    restart: unless-stopped
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?Set NEO4J_PASSWORD to 8 or more characters, without a slash}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
      NEO4J_server_memory_heap_max__size: ${RHG_GRAPH_HEAP:-2g}
      NEO4J_server_memory_pagecache_size: ${RHG_GRAPH_PAGE_CACHE:-1g}
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - data:/data
    # Lets a large checkpoint finish.
    stop_grace_period: 1m
    healthcheck:
      # The password goes by the environment, so that it shows in no process list.
      test:
        - CMD-SHELL
        - NEO4J_USERNAME=neo4j NEO4J_PASSWORD="$${NEO4J_AUTH#*/}" cypher-shell "RETURN 1"
      interval: 10s
      timeout: 20s
      retries: 12
      start_period: 60s

  rhg-graph:
    # Only `run` starts it, not `up`.
    profiles: [cli]
    build:
      context: ..
      dockerfile: docker/Dockerfile
    depends_on:
      neo4j:
        condition: service_healthy
    environment:
      NEO4J_URI: bolt://neo4j:7687
      NEO4J_USERNAME: neo4j
      NEO4J_PASSWORD: ${NEO4J_PASSWORD}
    volumes:
      - ${RHG_GRAPH_FILES:-..}:/files
      - cache:/cache

volumes:
  data:
  cache:
