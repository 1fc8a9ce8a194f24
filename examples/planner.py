"""An example planner for exp: weighted A*, which exchanges JSON lines with exp. See own-planner.yaml."""

import heapq
import json
import math
import sys
import time
from collections.abc import Iterator
from typing import Any

Cell = tuple[int, int]
Message = dict[str, Any]


class Grid:
    def __init__(self, message: Message) -> None:
        rows = message["rows"]
        costs = message.get("costs") or [[1] * len(row) for row in rows]
        self.costs = {(x, y): costs[y][x] for y, row in enumerate(rows) for x, cell in enumerate(row) if cell == "."}
        self.cuts_corners = message["corner_cutting"]
        directions = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)]
        self.directions = directions[: message["moves"]]
        self.heuristic_scale = message["params"].get("weight", 1) * min(self.costs.values())

    def neighbours(self, cell: Cell) -> Iterator[tuple[Cell, float]]:
        x, y = cell
        for dx, dy in self.directions:
            neighbour = (x + dx, y + dy)
            clears_corners = self.cuts_corners or ((x + dx, y) in self.costs and (x, y + dy) in self.costs)
            if neighbour in self.costs and clears_corners:
                yield neighbour, math.hypot(dx, dy) * (self.costs[cell] + self.costs[neighbour]) / 2

    def plan(self, start: Cell, goal: Cell) -> Message:
        open_list = [(0.0, 0.0, start, start)]
        parents: dict[Cell, Cell] = {}
        peak = 0
        while open_list and goal not in parents:
            peak = max(peak, len(open_list))
            _, cost, cell, parent = heapq.heappop(open_list)
            if cell in parents:
                continue
            parents[cell] = parent
            for neighbour, step_cost in self.neighbours(cell):
                if neighbour not in parents:
                    estimate = cost + step_cost + self.heuristic_scale * math.dist(neighbour, goal)
                    heapq.heappush(open_list, (estimate, cost + step_cost, neighbour, cell))

        if goal not in parents:
            return {"waypoints": None}
        path = [goal]
        while path[-1] != start:
            path.append(parents[path[-1]])
        return {"waypoints": path[::-1], "expansions": len(parents), "metrics": {"open_peak": peak}}


def main() -> None:
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "map":
            grid = Grid(message)
            reply: Message = {"ready": True}
        else:
            started = time.perf_counter_ns()
            reply = grid.plan(tuple(message["start"]), tuple(message["goal"]))
            reply["time_ns"] = time.perf_counter_ns() - started
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
