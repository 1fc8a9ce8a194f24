# Which selection and which crossover suit the EA? Every variant gets the same time, so that a costly operator pays
# for its cost. Results under a time limit depend on the machine. docs/reference/planners.md says what we found.

time_limit: 2ms
trace: true    # for the curves against time, and for how often each operator helped
cases: 100

maps:
  - movingai: bgmaps/AR0704SR
    stand_in: ../maps/keep-80.map
  - movingai: bg512/AR0700SR
    stand_in: ../maps/town-512.map

contenders:
  ea:
    sweep:
      selection: [tournament, roulette, rank]
      crossover: [guided, one_point, two_point, uniform]
