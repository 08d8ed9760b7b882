# The command line alone. It holds no Java: give it a server through NEO4J_URI.
FROM python:3.12-slim

COPY pyproject.toml README.md /source/
COPY cypher /source/cypher
COPY rhg_graph /source/rhg_graph
RUN pip install --no-cache-dir /source \
    && useradd --create-home --uid 1000 rhg \
    && mkdir --mode=1777 /cache

# Writable by anyone, so that `--user` can match the owner of the mounted files.
ENV RHG_GRAPH_CACHE=/cache/downloads NUMBA_CACHE_DIR=/cache/numba MPLCONFIGDIR=/cache/matplotlib
USER rhg
WORKDIR /files
ENTRYPOINT ["rhg-graph"]
CMD ["--help"]
