"""The files that stored graphs were read from."""

from collections.abc import Set
from contextlib import AbstractContextManager

from rhg_graph.core.source_marks import SOURCE_MARKS, as_setting, marks_in, sparing
from rhg_graph.store.catalogue import StoredGraph, list_graphs
from rhg_graph.store.connection import Connection


def remember_sources(graph: StoredGraph, marks: Set[str]) -> None:
    if not marks <= marks_in(graph.settings):
        with graph.writing() as (run, current):
            settings = as_setting(marks_in(current.settings) | marks)
            run("graphs/update", graph=graph.name, settings=settings)


def stored_marks(connection: Connection) -> set[str]:
    """Of every graph that records them. A bare name says too little about another graph's file."""
    recorded = (each.settings for each in list_graphs(connection) if SOURCE_MARKS in each.settings)
    return {mark for settings in recorded for mark in marks_in(settings)}


def sparing_sources(graph: StoredGraph) -> AbstractContextManager[None]:
    return sparing(marks_in(graph.settings), stored_marks(graph.connection))
