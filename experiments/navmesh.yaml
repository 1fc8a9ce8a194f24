# Routes across a navigation mesh: how the searches and smoothing methods compare.
# See docs/reference/navmesh.md.
kind: navmesh
cases: 200

maps:
  - ../maps/bridge.obj      # a PLY or OBJ file; this one has ramps, a bridge and a narrow alley
  - ../maps/keep-80.map     # a grid map is triangulated, and gets the same cases as in `kind: pathfinding`
  - ../maps/town-512.map

# Polyanya finds the shortest possible route, so the results show how much longer each contender's routes are.
baseline: {use: navmesh, search: polyanya}

contenders:
  # The default: A* from the centre of one triangle to the next, with no smoothing.
  centres: {use: navmesh, search: astar, smooth: none}
  smoothed:
    use: navmesh
    sweep:
      search: [astar, greedy, theta]
      smooth: [sight, funnel]
  # An agent with a radius, which keeps away from walls and cannot pass through narrow gaps.
  wide:
    use: navmesh
    search: polyanya
    radius: 0.45
