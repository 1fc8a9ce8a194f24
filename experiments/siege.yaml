# Waves of agents try to reach a base that a defender guards. Is it better to fight or to run?
# See docs/reference/siege.md.
kind: siege
seed: 2014
cases: 60                   # a case is a base, three spawn points and a patrol
repeats: 2                  # the defender's aim is random
timings: 1                  # time does not matter here, so each game is played once

# The rules are the same for every variant. These are the defaults; docs/reference/siege.md lists the rest.
waves: 3
defender: {health: 100, range: 14}

maps:
  - ../maps/bridge.obj
  - ../maps/keep-80.map

baseline: runner            # goes to the base and never attacks

contenders:
  fsm:                      # advances, and attacks the defender once it is detected
    detect_range: 16
    give_up_range: 24
    sweep:
      min_range: [0, 4]     # back off when the defender is nearer than this
      max_range: [6, 12, 16]  # follow when the defender is farther than this
