# The memetic planner against A*, with the control that shows how much of its gain is evolution's:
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

contenders:
  memetic:
  control: {use: jps, smooth: true}    # the memetic planner's first path, not evolved
  theta:                               # the line length to match
