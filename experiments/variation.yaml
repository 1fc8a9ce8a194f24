# How much do the routes on one case differ? A* always takes the same route, but an evolutionary planner does not.
#
# `exp show` gives the number of distinct routes and the distance between them. On the dashboard's Map tab,
# press `o` to overlay all 20 repeats.

cases: 20
repeats: 20

maps:
  - movingai: bgmaps/AR0704SR
    stand_in: ../maps/keep-80.map
  - movingai: bg512/AR0700SR
    stand_in: ../maps/town-512.map

contenders:
  ea:
  memetic:
