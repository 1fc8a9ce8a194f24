# Do evolved paths look better? Here a good path keeps away from walls and turns little.
# docs/reference/thesis.md has the answer.
#
# On the dashboard's Map tab, the margin along the walls is shaded. Compare `unsmoothed` and `ea` with the baseline,
# which is smoothed A*.

fitness: {turning: 0.1, wall: 2, margin: 4}

cases: 100

maps:
  - movingai: bg512/AR0700SR
    stand_in: ../maps/town-512.map
  - movingai: da2/ht_0_hightown
    stand_in: ../maps/keep-80.map
  - movingai: sc1/BigGameHunters
    stand_in: ../maps/caves-48.map

contenders:
  unsmoothed: {use: astar}
  theta: {smooth: true}
  lazy: {use: theta, lazy: true, smooth: true}
  ea:
  memetic:
  climber: {use: memetic, population: 1, patience: 8}    # the same mutations and about as many, with no population
