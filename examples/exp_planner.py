"""Speaks exp's protocol for you, so that a planner in Python is one function:

    from exp_planner import serve

    def plan(grid, case):
        return [case.start, case.goal] if grid.is_clear(case.start, case.goal) else None

    serve(plan)

Whatever your code prints goes to standard error. To debug a case that `exp try --save-input FILE` saved, run
`EXP_INPUT=FILE python3 -m pdb planner.py`.
"""

from __future__ import annotations

import json
import math
import os
import random
import sys
import time
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

Cell = tuple[int, int]
Message = dict[str, Any]

COUNTERS = ("expansions", "evaluations", "repairs")

# The replies get a private copy of standard output, so that even a C library's printing cannot reach exp.
_replies = os.fdopen(os.dup(1), "w")
_replies.write("\n")  # ends any line that was printed before this import
os.dup2(2, 1)
sys.stdout.flush()
sys.stdout = sys.stderr


class Grid:
    """A map and its movement rule. A cell is (x, y), and (0, 0) is the top left."""

    def __init__(self, message: Message) -> None:
        rows = message["rows"]
        costs = message.get("costs") or [[1.0] * len(row) for row in rows]
        self.width: int = message["width"]
        self.height: int = message["height"]
        self.corner_cutting: bool = message["corner_cutting"]
        self.moves: int = message["moves"]
        # The cost of each degree by which a path turns. It is 0 unless the experiment has `fitness`.
        self.turning: float = message.get("turning", 0.0)
        # The cost of each free cell.
        self.costs: dict[Cell, float] = {
            (x, y): costs[y][x] for y, row in enumerate(rows) for x, cell in enumerate(row) if cell == "."
        }
        self.free_cells = list(self.costs)
        self.min_cost = min(self.costs.values())
        self._directions = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)][: self.moves]

    def is_free(self, cell: Cell) -> bool:
        return cell in self.costs

    def can_step(self, a: Cell, b: Cell) -> bool:
        """Whether the movement rule allows a step between two neighbouring cells."""
        if a not in self.costs or b not in self.costs:
            return False
        if a[0] == b[0] or a[1] == b[1]:
            return True
        return self.moves == 8 and (self.corner_cutting or ((a[0], b[1]) in self.costs and (b[0], a[1]) in self.costs))

    def neighbours(self, cell: Cell) -> Iterator[tuple[Cell, float]]:
        """The cells that are one legal step away, each with the cost of that step."""
        for dx, dy in self._directions:
            neighbour = (cell[0] + dx, cell[1] + dy)
            if self.can_step(cell, neighbour):
                yield neighbour, math.hypot(dx, dy) * (self.costs[cell] + self.costs[neighbour]) / 2

    def illegal_steps(self, a: Cell, b: Cell) -> int:
        """How many steps of the straight line from a to b are illegal. exp checks a path along the same cells."""
        dx, dy = b[0] - a[0], b[1] - a[1]
        n = max(abs(dx), abs(dy), 1)
        cells = [(a[0] + (2 * i * dx + n) // (2 * n), a[1] + (2 * i * dy + n) // (2 * n)) for i in range(n + 1)]
        return sum(not self.can_step(cells[i], cells[i + 1]) for i in range(n))

    def is_clear(self, a: Cell, b: Cell) -> bool:
        """Whether a path may go straight from the waypoint a to the waypoint b."""
        return self.illegal_steps(a, b) == 0


class Case:
    """One trial's input. It also collects what the planner reports besides its path."""

    def __init__(self, message: Message, params: Message) -> None:
        self.message = message
        self.start: Cell = (message["start"][0], message["start"][1])
        self.goal: Cell = (message["goal"][0], message["goal"][1])
        # Python's `random` module is seeded with this before each case. Pass it to any other generator yourself.
        self.seed: int = message["seed"]
        self.params = params
        self.trace: bool = message.get("trace", False)
        # The experiment's `time_limit` in seconds, or None.
        self.time_limit: float | None = message["time_limit_ns"] / 1e9 if "time_limit_ns" in message else None
        self._reply: Message = {}
        self._started = time.perf_counter_ns()

    def is_out_of_time(self) -> bool:
        """Whether the planner should now return its best path so far. It is never true without a `time_limit`."""
        return self.time_limit is not None and self._elapsed() >= self.time_limit * 1e9

    def report(self, **values: float) -> None:
        """Reports `expansions`, `evaluations`, `repairs`, or metrics that the experiment declares."""
        for name, value in values.items():
            if name in COUNTERS:
                self._reply[name] = int(value)
            else:
                self._reply.setdefault("metrics", {})[name] = float(value)

    def best_so_far(self, evaluations: int, waypoints: Iterable[Sequence[int]] | None) -> None:
        """Adds a point to the convergence curve. It does nothing in a timed trial."""
        if self.trace:
            point = {"evaluations": int(evaluations), "time_ns": self._elapsed(), "waypoints": _plain(waypoints)}
            self._reply.setdefault("trace", []).append(point)

    def _elapsed(self) -> int:
        return time.perf_counter_ns() - self._started


def serve(
    plan: Callable[[Grid, Case], Iterable[Sequence[int]] | None],
    prepare: Callable[[Grid, Message], None] | None = None,
) -> None:
    """Answers exp until it is done.

    `plan(grid, case)` returns the waypoints from the start to the goal, or None if there is no path.
    `prepare(grid, params)` is called once for each map, and its time counts as preparation.
    """
    saved_input = os.environ.get("EXP_INPUT")
    for line in Path(saved_input).read_text().splitlines() if saved_input else sys.stdin:
        message = json.loads(line)
        try:
            if message["type"] == "map":
                grid, params, self_timed = Grid(message), message["params"], message.get("self_timed")
                if prepare:
                    prepare(grid, params)
                reply: Message = {"ready": True}
            else:
                random.seed(message["seed"])
                case = Case(message, params)
                waypoints = plan(grid, case)
                timing = {"time_ns": case._elapsed()} if self_timed else {}
                reply = {"waypoints": _plain(waypoints), **case._reply, **timing}
            text = json.dumps(reply, allow_nan=False)
        except Exception as error:
            if saved_input:
                raise
            traceback.print_exc()
            text = json.dumps({"error": _summary(error)})
        sys.stderr.flush()
        print(text, file=_replies, flush=True)


def _plain(waypoints: Iterable[Sequence[int]] | None) -> list[list[float]] | None:
    """Copies waypoints into lists that JSON can hold, also from NumPy. exp refuses a coordinate with a fraction."""
    if waypoints is None:
        return None
    return [[int(value) if int(value) == value else float(value) for value in cell] for cell in waypoints]


def _summary(error: Exception) -> str:
    """The exception in one line, with the last line of the user's own code that it passed through."""
    frames = traceback.extract_tb(error.__traceback__)
    libraries = (__file__, sys.base_prefix + "/lib", sys.prefix + "/lib", "<")
    own = [frame for frame in frames if not frame.filename.startswith(libraries)]
    frame = (own or frames)[-1]
    return f"{type(error).__name__}: {error} ({Path(frame.filename).name}, line {frame.lineno})"
