import time
from collections import Counter

import numpy as np
import pytest

from rhg_graph.hyperbolic.generate import hyperbolic_graph
from rhg_graph.store import tiles
from rhg_graph.store.batches import share_out
from rhg_graph.store.driver_errors import ConflictError


@pytest.fixture
def disc(monkeypatch):
    monkeypatch.setattr(tiles, "EDGE_BATCH", 500)
    return hyperbolic_graph(5_000, mean_degree=30)


def write_all(disc, angles, write):
    share_out(tiles.edge_jobs("Point", *disc.ends, angles, write), 4, "", disc.edge_count)


def test_batches_that_run_at_once_share_no_node(disc):
    running, written, company = {}, [], []

    def write(batch):
        nodes = running[id(batch)] = {*disc.source[batch], *disc.target[batch]}
        others = [each for each in running.copy().values() if each is not nodes]
        assert all(nodes.isdisjoint(each) for each in others)
        company.extend(others)
        time.sleep(0.002)
        written.extend(batch)
        del running[id(batch)]

    write_all(disc, disc.theta, write)
    assert sorted(written) == list(range(disc.edge_count))
    assert company


def test_points_in_order_of_angle_are_touched_less_often(disc):
    def touches(angles):
        counts = []
        write_all(disc, angles, lambda x: counts.append(len({*disc.source[x], *disc.target[x]})))
        return sum(counts)

    assert touches(disc.theta) < touches(np.arange(len(disc))) / 2


def test_a_deadlocked_batch_is_tried_again_but_not_for_ever(disc):
    tries = Counter()

    def write(batch, failures):
        tries[batch[0]] += 1
        if tries[batch[0]] <= failures:
            raise ConflictError("deadlock")

    write_all(disc, None, lambda batch: write(batch, 2))
    assert set(tries.values()) == {3}
    with pytest.raises(ConflictError):
        write_all(disc, None, lambda batch: write(batch, np.inf))
