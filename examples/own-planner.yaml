# A planner in Python (planner.py) against A*.
#
#   exp try examples/own-planner.yaml --allow-commands    # one trial, to debug it
#   exp run examples/own-planner.yaml --allow-commands

cases: 30
maps: [../maps/keep-80.map]

contenders:
  python:
    use: command
    command: [python3, planner.py]
    files: [planner.py, exp_planner.py]    # these are watched for edits, and copied into the result folder
    self_timed: true                       # the program times itself, which leaves out the time in the pipe
    metrics: {open_peak: lower}            # the program reports this metric, for which lower is better
    sweep:
      params.weight: [1, 1.5, 3]
