# Which planner gives the most routes that are both short and visibly different?
#
# A* always takes the same route. `good_routes` counts, among 20 repeats of a case, the routes that a player could
# tell apart and that are at most 15% longer than the shortest. On the dashboard's Map tab, press `o` to overlay
# all 20 repeats.

cases: 50
repeats: 20
timings: 1
stretch: 1.15
objective: good_routes

maps: [../maps/town-512.map, ../maps/keep-80.map]

contenders:
  via:
  ea:
  noisy: {use: astar, noise: 4}
  memetic:
