"""The cheapest way over the cells: a search over blocks of cells, refined in a corridor.

A search over every cell of a large map would hold the GIL long enough to delay the Stop key.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from core.geometry import Floats
from core.navigation.costmap import DOUBTFUL, FORBIDDEN, TOO_TIGHT, CostMap
from core.occupancy_grid import memory_for
from core.site import Floor

Indices: TypeAlias = NDArray[np.intp]
ExtraCost: TypeAlias = Callable[[Floats], Floats]

_BLOCK_M = 0.2
_MAX_BLOCKS = 150_000
_CORRIDOR_BLOCKS = 2
_SNAP_M = 0.3
_NEIGHBOURS = ((0, 1), (1, 0), (1, 1), (1, -1))


class RoadMap:
    """A node is one connected piece of one block, all of one kind of cost.

    So no shortcut exists between nodes that does not exist between their cells.
    """

    def __init__(self, costs: CostMap) -> None:
        self.costs = costs
        self._grid = grid = costs.grid
        fewest = np.sqrt(np.count_nonzero(np.isfinite(costs.cost)) / _MAX_BLOCKS)
        self._block = max(2, round(_BLOCK_M / grid.resolution), int(np.ceil(fewest)))
        self._node_of: NDArray[np.int32] = np.empty(costs.cost.shape, np.int32)
        count, middles, cheapest = 0, [], []
        for tile in grid.tiles(multiple_of=self._block):
            pieces = _pieces(costs.cost[tile], self._block)
            self._node_of[tile] = np.where(pieces >= 0, pieces + count, -1)
            middle, cost = _measured(pieces, costs.cost[tile])
            middles.append(middle + np.array([tile[0].start, tile[1].start]))
            cheapest.append(cost)
            count += len(cost)
        self._cells, self._cost = np.concatenate(middles), np.concatenate(cheapest)
        self.centres: Floats = (self._cells[:, ::-1] + 0.5) * grid.resolution + np.array(
            [grid.origin_x, grid.origin_y]
        )
        self._edges = _touching(self._node_of, count)
        self._lengths = np.maximum(
            np.linalg.norm(self.centres[self._edges[0]] - self.centres[self._edges[1]], axis=1),
            grid.resolution,
        )

    def cell_near(self, point: Floats) -> tuple[int, int] | None:
        """The point's cell or, if an error in the pose put it in a wall, the nearest free one."""
        row, column = self._grid.cells_of(point)
        reach = int(np.ceil(_SNAP_M / self._grid.resolution))
        top, left = max(int(row) - reach, 0), max(int(column) - reach, 0)
        rows, columns = np.nonzero(
            self._node_of[top : row + reach + 1, left : column + reach + 1] >= 0
        )
        offsets = np.linalg.norm(self._grid.centres_of(rows + top, columns + left) - point, axis=1)
        if not len(offsets) or offsets.min() > max(_SNAP_M, self._grid.resolution):
            return None
        nearest = int(offsets.argmin())
        return int(rows[nearest]) + top, int(columns[nearest]) + left

    def cheapest(
        self, start: tuple[int, int], goal: tuple[int, int], extra: ExtraCost | None = None
    ) -> Floats | None:
        """The centres of the cells on the way, or None if walls part the two."""
        cost = self._cost + extra(self.centres) if extra else self._cost
        nodes = _shortest(
            self._edges, self._lengths, cost, int(self._node_of[start]), int(self._node_of[goal])
        )
        if nodes is None:
            return None
        width = self._grid.width
        cells = self._corridor(nodes)
        centres = self._grid.centres_of(*np.divmod(cells, width))
        cost = self.costs.cost.ravel()[cells] + (extra(centres) if extra else 0.0)
        ends = np.searchsorted(cells, [start[0] * width + start[1], goal[0] * width + goal[1]])
        way = _shortest(*self._links(cells), cost, int(ends[0]), int(ends[1]))
        return None if way is None else centres[way]

    def costs_from(self, start: tuple[int, int], goals: Sequence[tuple[int, int]]) -> Floats:
        """Of the cheapest way to each of these cells, roughly. Infinite where there is none."""
        graph = _graph(self._edges, self._lengths, self._cost)
        totals = dijkstra(graph, directed=False, indices=[self._node_of[start]], min_only=True)
        return np.array([totals[self._node_of[goal]] for goal in goals])

    def _corridor(self, nodes: Indices) -> Indices:
        """The sorted flat indices of the free cells in and around these nodes' blocks."""
        block, (height, width) = self._block, self._node_of.shape
        near = np.zeros((-(-height // block), -(-width // block)), dtype=bool)
        near[tuple((self._cells[nodes] // block).astype(np.intp).T)] = True
        near = ndimage.maximum_filter(near, size=2 * _CORRIDOR_BLOCKS + 1)
        corners = np.argwhere(near) * block
        rows = np.minimum(corners[:, 0, None, None] + np.arange(block)[:, None], height - 1)
        columns = np.minimum(corners[:, 1, None, None] + np.arange(block), width - 1)
        cells = (rows * width + columns).ravel()
        # Cells clipped to the edge fall away here, since the edge is wall.
        return np.sort(cells[self._node_of.ravel()[cells] >= 0])

    def _links(self, cells: Indices) -> tuple[Indices, Floats]:
        pairs, lengths = [], []
        for down, right in _NEIGHBOURS:
            wanted = cells + down * self._grid.width + right
            found = np.minimum(np.searchsorted(cells, wanted), len(cells) - 1)
            linked = np.flatnonzero(cells[found] == wanted)
            pairs.append(np.stack([linked, found[linked]]))
            lengths.append(np.full(len(linked), np.hypot(down, right) * self._grid.resolution))
        return np.concatenate(pairs, axis=1), np.concatenate(lengths)


@lru_cache(maxsize=2)
def road_map_of(floor: Floor) -> RoadMap:
    with memory_for(floor.grid):
        return RoadMap(CostMap.of(floor))


def _pieces(cost: Floats, block: int) -> NDArray[np.int32]:
    """Each cell's node, or -1 in a wall."""
    height, width = cost.shape
    kinds = np.digitize(cost, [DOUBTFUL, FORBIDDEN, TOO_TIGHT, np.inf]).astype(np.int8)
    kinds = np.pad(kinds, ((0, -height % block), (0, -width % block)), constant_values=4)
    blocks = kinds.reshape(kinds.shape[0] // block, block, -1, block)
    within_block = np.zeros((3, 3, 3, 3), dtype=bool)
    within_block[1, :, 1, 1] = within_block[1, 1, 1, :] = True
    nodes = np.full(blocks.shape, -1, dtype=np.int32)
    total = 0
    for kind in range(4):
        chosen = blocks == kind
        labels, count = ndimage.label(chosen, within_block)
        nodes[chosen] = labels[chosen] + total - 1
        total += count
    return np.ascontiguousarray(nodes.reshape(kinds.shape)[:height, :width])


def _measured(node_of: NDArray[np.int32], cost: Floats) -> tuple[Floats, Floats]:
    """Each node's mean row and column (n, 2), and the cost of its cheapest cell."""
    rows, columns = np.nonzero(node_of >= 0)
    nodes = node_of[rows, columns]
    sizes = np.bincount(nodes)
    cheapest = np.full(len(sizes), np.inf)
    np.minimum.at(cheapest, nodes, cost[rows, columns])
    means = [np.bincount(nodes, along) / sizes for along in (rows, columns)]
    return np.stack(means, axis=1), cheapest


def _touching(node_of: NDArray[np.int32], count: int) -> Indices:
    """(2, n): the pairs of nodes that have neighbouring cells."""
    keys = []
    here = node_of[:-1, 1:-1]
    for down, right in _NEIGHBOURS:
        there = node_of[
            down : node_of.shape[0] - 1 + down, 1 + right : node_of.shape[1] - 1 + right
        ]
        touch = (here != there) & (here >= 0) & (there >= 0)
        one, other = here[touch].astype(np.intp), there[touch].astype(np.intp)
        keys.append(np.unique(np.minimum(one, other) * count + np.maximum(one, other)))
    return np.stack(np.divmod(np.unique(np.concatenate(keys)), max(count, 1)))


def _graph(edges: Indices, lengths: Floats, cost: Floats) -> "csr_array[np.float64]":
    weights = lengths * (cost[edges[0]] + cost[edges[1]]) / 2
    return csr_array((weights, (edges[0], edges[1])), shape=(len(cost), len(cost)))


def _shortest(
    edges: Indices, lengths: Floats, cost: Floats, start: int, goal: int
) -> Indices | None:
    graph = _graph(edges, lengths, cost)
    total, toward_goal, _ = dijkstra(graph, False, [goal], return_predecessors=True, min_only=True)
    if not np.isfinite(total[start]):
        return None
    way = [start]
    while way[-1] != goal:
        way.append(int(toward_goal[way[-1]]))
    return np.array(way)
