"""Maps of documents and vectors, beside scikit-learn's NMF and openTSNE.

python -m benchmarks.documents topics FILE CLASS_FIELD [VECTORS]
python -m benchmarks.documents map FILE CLASS_FIELD [VECTORS]
python -m benchmarks.documents scale [ROWS ...]

FILE has a field `text`. VECTORS is a model's name or a file, as for `--encoder`. The classes score
the results, and reach no method. BERTopic is timed too, if it is installed.
"""

import sys
import tempfile
import time
import warnings
from importlib.util import find_spec
from pathlib import Path

from benchmarks.harness import TINY, machine, measure

TINY_RUNS = ["topics documents.csv kind", "map documents.csv kind", "scale 300"]
SEEDS = range(1 if TINY else 5)
NEAREST = 10


def spread(values) -> str:
    import numpy as np

    return f"{np.mean(values):.3f} ± {np.std(values):.3f}"


def read(path: str, field: str):
    import pandas as pd

    frame = pd.read_json(path, lines=True) if ".jsonl" in path else pd.read_csv(path)
    return frame.text.tolist(), pd.factorize(frame[field])[0]


def topics(path: str, field: str, encoder: str | None = None) -> None:
    import numpy as np
    from sklearn.decomposition import NMF
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.metrics import normalized_mutual_info_score as nmi

    import rhg_graph as rg
    from rhg_graph.neighbours.clusters import find_clusters
    from rhg_graph.neighbours.shares import shares_by
    from rhg_graph.neighbours.topics import mixtures

    texts, classes = read(path, field)
    count, scores, held = classes.max() + 1, [], []
    for seed in SEEDS:
        graph = rg.from_documents(texts, encoder=encoder, seed=seed)
        shares = mixtures(graph, find_clusters(graph, count, seed)[0])[2]
        scores.append(nmi(classes, shares.argmax(axis=1)))
        dealt = np.random.default_rng(seed).choice([*"abcdefghij"], len(texts)).tolist()
        overall = shares.sum(axis=0) / shares.sum()
        rows = shares_by(range(len(overall)), shares, "dealt", dealt)
        held.append(np.mean([x["low"] <= overall[x["topic"]] <= x["high"] for x in rows]))
    print(f"NMI at {count} topics: {spread(scores)}")
    print(f"Intervals that hold the overall share, on a field dealt at random: {spread(held)}")
    if encoder:
        return
    tfidf = TfidfVectorizer(sublinear_tf=True, min_df=2, stop_words="english").fit_transform(texts)
    print(f"NMF of tf-idf: {nmi(classes, NMF(count).fit_transform(tfidf).argmax(axis=1)):.3f}")
    print(f"Text to page, with imports: {measure(to_page, path).seconds:.1f} s")
    if find_spec("bertopic") and not TINY:
        print(f"BERTopic, with its encoding: {measure(bertopic, texts).seconds:.1f} s")


def to_page(path: str) -> None:
    import rhg_graph as rg

    with tempfile.TemporaryDirectory() as folder:
        rg.run(path, documents=True, text_field="text", output=Path(folder, "map.html"))


def bertopic(texts: list[str]) -> None:
    from bertopic import BERTopic

    BERTopic().fit(texts)


def maps(path: str, field: str, encoder: str | None = None) -> None:
    import numpy as np
    from scipy.stats import mode
    from sklearn.neighbors import NearestNeighbors

    import rhg_graph as rg
    from rhg_graph.hyperbolic.nearest import nearest_others

    texts, classes = read(path, field)
    vectors = rg.from_documents(texts, encoder=encoder, passages=0).vectors
    classes, vectors = classes[vectors.any(axis=1)], vectors[vectors.any(axis=1)]
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)

    def in_plane(rows):
        return NearestNeighbors(n_neighbors=NEAREST).fit(rows).kneighbors()[1]

    def scored(nearest, drawn, seconds):
        kept = (nearest[:, :, None] == true[:, None]).sum() / true.size
        return kept, np.mean(mode(classes[in_plane(drawn)], axis=1)[0] == classes), seconds

    def ours(seed):
        start = time.perf_counter()
        found = rg.HyperbolicMap(random_state=seed).fit(vectors).map_
        seconds = time.perf_counter() - start
        return scored(nearest_others(found.places, NEAREST)[0], found._picture().overview, seconds)

    def tsne(seed):
        from openTSNE import TSNE

        start = time.perf_counter()
        plane = np.array(TSNE(n_jobs=-1, random_state=seed).fit(vectors))
        seconds = time.perf_counter() - start
        return scored(in_plane(plane), plane, seconds)

    true = in_plane(vectors)
    rg.HyperbolicMap().fit(vectors[:200])  # Compiles.
    peers = {"openTSNE": tsne} if find_spec("openTSNE") and not TINY else {}
    for name, job in {"rhg-graph": ours, **peers}.items():
        kept, right, seconds = map(spread, zip(*map(job, SEEDS), strict=True))
        print(f"{name}: ten nearest kept {kept}, 10-NN accuracy as drawn {right}, {seconds} s")


def map_of_blobs(size: int) -> None:
    """Rows of 64 numbers, in 100 groups that each fill 8 dimensions."""
    import numpy as np

    import rhg_graph as rg

    random = np.random.default_rng(0)
    centres, axes = random.normal(size=(100, 1, 64)), random.normal(size=(100, 8, 64)) / 4
    rows = centres + random.normal(size=(100, size // 100, 8)) @ axes
    rows = rows.reshape(-1, 64).astype(np.float32)
    rg.HyperbolicMap().fit(rows)


def warm_up() -> None:
    map_of_blobs(300)


def scale(*sizes: str) -> None:
    for size in map(int, sizes or (10**4, 10**5, 10**6)):
        found = measure(map_of_blobs, size, warm_up=warm_up)
        print(f"{size:,} vectors: {found.seconds:.1f} s, {found.peak_gb:.2f} GB", flush=True)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    print(machine())
    {"topics": topics, "map": maps, "scale": scale}[sys.argv[1]](*sys.argv[2:])
