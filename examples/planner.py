"""An example planner for exp: weighted A*. See own-planner.yaml, and exp_planner.py for what `grid` and `case` offer."""

from __future__ import annotations

import heapq
import math

from exp_planner import Case, Cell, Grid, serve


def plan(grid: Grid, case: Case) -> list[Cell] | None:
    start, goal = case.start, case.goal
    heuristic_scale = case.params.get("weight", 1) * grid.min_cost
    open_list = [(0.0, 0.0, start, start)]
    parents: dict[Cell, Cell] = {}
    peak = 0
    while open_list and goal not in parents:
        peak = max(peak, len(open_list))
        _, cost, cell, parent = heapq.heappop(open_list)
        if cell in parents:
            continue
        parents[cell] = parent
        for neighbour, step_cost in grid.neighbours(cell):
            if neighbour not in parents:
                estimate = cost + step_cost + heuristic_scale * math.dist(neighbour, goal)
                heapq.heappush(open_list, (estimate, cost + step_cost, neighbour, cell))

    case.report(expansions=len(parents), open_peak=peak)
    if goal not in parents:
        return None
    path = [goal]
    while path[-1] != start:
        path.append(parents[path[-1]])
    return path[::-1]


if __name__ == "__main__":
    serve(plan)
