# How much do the routes on one case differ? A* always walks the same way; an EA does not.
#
# `exp show` counts the distinct routes and their distance from each other. On the dashboard's Map tab,
# press `o` to overlay all twenty.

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
