"""The rows of the table, and the figures that the thesis published for some of them."""

DIMENSIONS = 200
DISC_COUNTS = (2, 8, 32, 100)
MOST_DISCS, MOST_PLANES = f"discs-{DISC_COUNTS[-1]}", f"gaussian-{DISC_COUNTS[-1]}"

GROUPS = {
    "From the text": {
        "sgns": "Skip-gram with negative sampling",
        "pmi": "PMI + SVD",
        "ppmi": "Positive PMI + SVD",
        "sppmi": "Shifted positive PMI + SVD",
        "bpmi": "Binarised PMI + SVD",
        "sigmoid": "σ(PMI − log k) + SVD",
    },
    "From one random graph": {
        "umeyama": "RHG, Umeyama's matcher",
        "align": "RHG, matched by similarity",
        "fitted": "RHG of fitted α and temperature",
        "euclidean": "Control: flat geometric graph",
        "random": "Control: RHG, random assignment",
    },
    "From many": {f"discs-{count}": f"{count} RHGs" for count in DISC_COUNTS}
    | {f"gaussian-{count}": f"Control: {count} Gaussian planes" for count in DISC_COUNTS},
}
METHODS = {name: title for group in GROUPS.values() for name, title in group.items()}

WS353, SIMILARITY, RELATEDNESS = "WS353", "WS353-SIM", "WS353-REL"
THESIS_SETS = (WS353, SIMILARITY, RELATEDNESS)
# The matchers' constants were chosen on these sets.
TUNING_SETS = (*THESIS_SETS, "MEN")

# Nurmukhamedov (2020), Table 1: i, j, #(i), #(j), #(i,j) and PMI.
TABLE_1 = (
    ("puerto", "rico", 1938, 1311, 1159, 10.03),
    ("hong", "kong", 2438, 2694, 2205, 9.73),
    ("to", "in", 1025659, 1187652, 1066, -3.13),
    ("of", "and", 1761436, 1375396, 1190, -3.70),
)

# Its Table 2, on text8. The text replaces PMI by positive PMI, so "PMI + SVD" may mean either.
_TABLE_2 = {
    "sgns": (0.669, 0.767, 0.661),
    "pmi": (0.432, 0.498, 0.433),
    "ppmi": (0.432, 0.498, 0.433),
    "bpmi": (0.362, 0.432, 0.322),
    "umeyama": (0.263, 0.254, 0.246),
}


def published(method: str, known_as: str | None) -> float | None:
    """The thesis's text8 score for a method on a published set, if it gives one."""
    if method in _TABLE_2 and known_as in THESIS_SETS:
        return _TABLE_2[method][THESIS_SETS.index(known_as)]
    return None
