"""The options of `load`, which `run` and `reproduce` share."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Option

from rhg_graph.cli.groups import Group
from rhg_graph.cli.options import Encoding, Replace, Seed
from rhg_graph.corpus.options import CorpusOptions

if TYPE_CHECKING:
    from rhg_graph.workflows.discs import DiscOptions
    from rhg_graph.workflows.load import LoadRequest

Sources = Annotated[
    list[str],
    typer.Argument(
        metavar="SOURCE...", help="text8, sample, files, folders, or - for standard input."
    ),
]


def _corpus(
    min_count: Annotated[
        int | None,
        Option(help="Keep words seen this often. Default: 500 for text8, else chosen to suit."),
    ] = None,
    window: Annotated[int, Option(help="Pair tokens at most this far apart.")] = 2,
    weighting: Annotated[
        Literal["flat", "linear", "harmonic"],
        Option(help="How a pair's weight falls with distance."),
    ] = "flat",
    subsample: Annotated[
        float | None, Option(help="Thin out words more frequent than this, such as 1e-4.")
    ] = None,
    drop_rare: Annotated[
        bool, Option("--drop-rare", help="Remove rare words before windowing.")
    ] = False,
    smoothing: Annotated[float, Option(help="The power of context counts; 0.75 is usual.")] = 1.0,
    shift: Annotated[float, Option(help="Join words whose PMI exceeds log of this.")] = 1.0,
    tokenised: Annotated[
        bool,
        Option("--tokenised", "--tokenized", help="Split on white space only; keep capitals."),
    ] = False,
    encoding: Encoding = "utf-8",
    seed: Seed = 0,
) -> CorpusOptions:
    return CorpusOptions(**locals())


Corpus = Annotated[CorpusOptions, Group(_corpus)]


def _disc(
    alpha: Annotated[float, Option(help="Larger values put more points near the rim.")] = 1.0,
    zeta: Annotated[float, Option(help="The curvature is -zeta².")] = 1.0,
    radius: Annotated[
        float | None, Option(help="The disc's R. Default: solved from the words' mean degree.")
    ] = None,
    temperature: Annotated[
        float, Option(help="Above 0, edges become random and clustering falls.")
    ] = 0.0,
    fit_model: Annotated[
        bool,
        Option("--fit-model", help="Choose alpha, temperature and R to resemble the word graph."),
    ] = False,
) -> "DiscOptions":
    given = dict(locals())
    from rhg_graph.workflows.discs import DiscOptions

    return DiscOptions(**given)


Disc = Annotated["DiscOptions", Group(_disc)]


def _request(
    sources: Sources,
    *,
    name: Annotated[str | None, Option(help="Default: the source's stem.")] = None,
    replace: Replace = False,
    corpus: Corpus,
    disc: Disc,
    edges: Annotated[
        bool, Option("--edges", help="SOURCE is an edge list: two names and an optional weight.")
    ] = False,
    directed: Annotated[
        bool, Option("--directed", help="The edge list is a hierarchy: child, then ancestor.")
    ] = False,
    header: Annotated[
        bool | None,
        Option("--header/--no-header", help="Whether the edge list's first row names its columns."),
    ] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Count on this dask.distributed cluster.")
    ] = None,
) -> "LoadRequest":
    given = dict(locals())
    from rhg_graph.workflows.load import LoadRequest

    return LoadRequest(**given)


Request = Annotated["LoadRequest", Group(_request)]
