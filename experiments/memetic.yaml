# The memetic planner against smoothed A*, by the length of their straight lines. To compare it with the others:
#
#   exp show DIR --baseline control
#   exp show DIR --baseline theta

cases: 300
repeats: 5

maps:
  - movingai: bg512/AR0700SR
    stand_in: ../maps/town-512.map
  - movingai: da2/ht_0_hightown
    stand_in: ../maps/keep-80.map
  - movingai: sc1/BigGameHunters
    stand_in: ../maps/caves-48.map

baseline: {use: astar, smooth: true}

contenders:
  memetic:
  control: {use: jps, smooth: true}    # the memetic planner's first path, with no evolution
  theta:                               # Theta*, a reference for short lines
