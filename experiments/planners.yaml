# Every built-in planner against A*, by the length of its path on the grid. To compare straight lines instead:
#
#   exp show DIR --baseline smoothed --objective line_length

cases: 100

maps:
  - ../maps/keep-80.map
  - movingai: bg512/AR0700SR
    stand_in: ../maps/town-512.map

contenders:
  dijkstra:
  greedy:
  weighted: {use: astar, weight: 1.5}
  smoothed: {use: astar, smooth: true}
  jps:
  subgoals:
  theta:
  lazy-theta: {use: theta, lazy: true}
  ea:
  memetic:
