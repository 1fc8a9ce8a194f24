# A planner in Python (planner.py) against A*.
#
#   exp run examples/own-planner.yaml --allow-commands

cases: 30
maps: [../maps/keep-80.map]

contenders:
  python:
    use: command
    command: [python3, planner.py]
    self_timed: true               # use the `time_ns` in its replies, which leaves out the time in the pipe
    metrics: {open_peak: lower}    # the program reports this metric, for which lower is better
    sweep:
      params.weight: [1, 1.5, 3]
