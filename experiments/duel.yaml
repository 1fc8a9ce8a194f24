# The tank duel: how much does a deeper or wider search help, and how much time does it take?
# The rules and every parameter are in docs/reference/duel.md.
kind: duel
seed: 2009
cases: 100                 # pairs of starting positions; to tell the best variants apart, add --cases 200
timings: 1                 # time each duel once, because the differences are large

maps:                      # one field, and two enemies
  - {field: [800, 600], aim: head_on}     # fires at where the tank is
  - {field: [800, 600], aim: leading}     # fires at where the tank is going

baseline: wander

contenders:
  orbit: {}                # to compare the others with it: exp show DIR --baseline orbit
  state_search:
    ticks_per_step: 4      # so depth 8 looks 32 ticks ahead; a bullet flies 448 pixels in that time
    sweep:
      depth: [2, 4, 8]
      beam: [1, 8, 32]
