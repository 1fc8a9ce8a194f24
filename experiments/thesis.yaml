# The experiments of Larsson's 2017 thesis on evolutionary pathfinding. They need the Moving AI maps, and have no stand-ins.

seed: 2017
cases: 100

maps:
  - generate: {style: empty, size: 100}
  - generate: {style: empty, size: 512}
  - movingai: bgmaps/AR0704SR
  - movingai: bg512/AR0700SR
  - movingai: da2/ht_0_hightown
  - movingai: sc1/BigGameHunters
  - movingai: maze/maze512-8-0

# The A* that the thesis describes. To compare with the usual octile A*, add `--baseline octile` to `exp show`.
baseline: {use: astar, heuristic: euclidean}

contenders:
  octile: {use: astar, heuristic: octile}
  published: &ea
    use: ea
    sweep:
      repair_heuristic: [euclidean, octile]    # compare each with the A* that has the same heuristic
  equal:
    <<: *ea
    mutation_weights: {add: 20, delete: 20, change: 20, shorten: 20, correct: 20}
  longer:
    <<: *ea
    genome_length: [10, 20]
