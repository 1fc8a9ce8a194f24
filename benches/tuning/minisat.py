"""Sets `exp tune` against irace on minisat.yaml. docs/guides/any-program.md has the method."""

import argparse
import csv
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import yaml

HERE = Path(__file__).resolve().parent
TASK = yaml.safe_load((HERE / "minisat.yaml").read_text())
CONTENDER = TASK["contenders"]["minisat"]
DOMAINS = {key.removeprefix("params."): domain for key, domain in CONTENDER["tune"].items()}
VARIABLES = 125
TRAINING_INSTANCES = 400
FRESH_INSTANCES = 1000

Settings = dict[str, Any]


def generate(folder: Path, count: int, seed: int) -> list[Path]:
    script = HERE.parent.parent / "examples/minisat/generate.py"
    options = [f"--variables={VARIABLES}", f"--count={count}", f"--seed={seed}"]
    subprocess.run([sys.executable, script, folder, *options], check=True)
    return sorted(folder.iterdir())


def conflicts(settings: Settings, instance: Path) -> int:
    command = [word.format(**settings, instance=instance) for word in CONTENDER["command"]]
    output = subprocess.run(command, check=False, capture_output=True, text=True).stdout
    return int(re.findall(TASK["metrics"]["conflicts"]["pattern"], output)[-1])


def with_exp(exp: str, scratch: Path, budget: int, seed: int) -> Settings:
    file, folder = scratch / "task.yaml", scratch / f"race-{seed}"
    file.write_text(json.dumps(TASK | {"budget": budget, "seed": seed}))
    arguments = [exp, "tune", str(file), "--out", str(folder), "--allow-commands", "--jobs", "1"]
    with subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        # Both tuners' winners are scored on the same instances afterwards, so exp need not confirm its own.
        while process.poll() is None and not (folder / "confirm").exists():
            time.sleep(0.1)
        process.terminate()
    race = json.loads((folder / "race.json").read_text())
    values = race["candidates"][race["winner"]]["values"]
    return dict(CONTENDER["params"]) | {key.removeprefix("params."): value for key, value in values.items()}


def irace_parameter(name: str, domain: Any) -> str:
    if isinstance(domain, list):
        kind = "o" if isinstance(domain[0], int) else "c"
        return f'{name} "" {kind} ({", ".join(json.dumps(str(value)) for value in domain)})'
    kind = "i" if isinstance(domain["from"], int) else "r"
    return f'{name} "" {kind}{",log" * ("scale" in domain)} ({domain["from"]}, {domain["to"]})'


def with_irace(training: list[Path], budget: int, seed: int) -> Settings:
    parameters = "\n".join(irace_parameter(name, domain) for name, domain in DOMAINS.items())
    defaults = " ".join(DOMAINS) + "\n" + " ".join(str(CONTENDER["params"][name]) for name in DOMAINS)
    arguments = ["Rscript", str(HERE / "irace.R"), parameters, *map(str, [len(training), budget, seed]), defaults]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as irace:
        lines: list[str] = []
        for line in irace.stdout or []:
            if line == "won\n":
                return dict(next(csv.DictReader(lines)))
            if line == "run\n":
                costs = [conflicts(row, training[int(row["case"])]) for row in csv.DictReader(lines)]
                print(*costs, file=irace.stdin, flush=True)
                lines.clear()
            elif "," in line:  # irace also prints a message
                lines.append(line)
    raise SystemExit("irace ended without a winner")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tuner", choices=["exp", "irace", "untuned"])
    parser.add_argument("--exp", default="exp", help="the program")
    parser.add_argument("--budget", type=int, default=1000)
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3, 4, 5])
    flags = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        training = generate(Path(scratch, "training"), TRAINING_INSTANCES, seed=1)
        fresh = generate(Path(scratch, "fresh"), FRESH_INSTANCES, seed=2)
        means = []
        for seed in flags.seeds:
            if flags.tuner == "exp":
                winner = with_exp(flags.exp, Path(scratch), flags.budget, seed)
            elif flags.tuner == "irace":
                winner = with_irace(training, flags.budget, seed)
            else:
                winner = CONTENDER["params"]
            means.append(statistics.mean(conflicts(winner, instance) for instance in fresh))
            print(f"{flags.tuner}, seed {seed}: {means[-1]:.1f} conflicts with {winner}", flush=True)
    print(f"{flags.tuner}: mean {statistics.mean(means):.1f}, worst {max(means):.1f}")


if __name__ == "__main__":
    main()
