"""Compares `exp tune` with irace and Optuna on yardstick.yaml. docs/guides/tuning.md has the method."""

import argparse
import csv
import json
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import optuna
import yaml

HERE = Path(__file__).parent
YARDSTICK = yaml.safe_load((HERE / "yardstick.yaml").read_text())
RANGES = YARDSTICK["contenders"]["ea"]["tune"]
CASES_FOR_A_CANDIDATE = 30
FRESH_CASES = {"cases": 200, "case_seed": 99}

Settings = dict[str, float]
Row = dict[str, str]


@dataclass
class Trial:
    """The EA on one case. A failure is priced as in exp's own score."""

    length: float
    expansions: float
    astar_length: float
    astar_expansions: float


def score(trials: list[Trial]) -> float:
    return 100 * (1 - sum(t.length for t in trials) / sum(t.astar_length for t in trials))


def load(trials: list[Trial]) -> float:
    """Expansions, as a multiple of A*'s."""
    return sum(t.expansions for t in trials) / sum(t.astar_expansions for t in trials)


def table(path: Path) -> list[Row]:
    return list(csv.DictReader(path.read_text().splitlines()))


def length(row: Row) -> float:
    return float(row["line_length"])


def is_whole(name: str) -> bool:
    return isinstance(RANGES[name]["from"], int)


def contender(settings: Settings) -> dict[str, Any]:
    entry: dict[str, Any] = {**YARDSTICK["contenders"]["ea"], "use": "ea"}
    del entry["tune"]
    for name, value in settings.items():
        group, _, key = name.rpartition(".")
        (entry.setdefault(group, {}) if group else entry)[key] = round(value) if is_whole(name) else value
    return entry


class Bench:
    """Runs every tuner's trials with exp."""

    def __init__(self, exp: str, limit: float | None) -> None:
        self.exp = exp
        self.limit = limit
        with self.run({"contenders": ["jps"]}) as folder:
            self.pool = table(folder / "cases.csv")
        with self.run(FRESH_CASES | {"contenders": {"smooth": {"use": "astar", "smooth": True}}}) as folder:
            rows = table(folder / "trials.csv")
        self.smoothed_length = sum(length(row) for row in rows if row["variant"] == "smooth")

    @contextmanager
    def start(
        self, command: str, changes: dict[str, Any], *flags: str
    ) -> Iterator[tuple[subprocess.Popen[bytes], Path]]:
        """exp at work on the yardstick, and its folder."""
        with tempfile.TemporaryDirectory() as scratch:
            Path(scratch, "e.yaml").write_text(json.dumps(YARDSTICK | changes))
            arguments = [self.exp, command, f"{scratch}/e.yaml", "--out", f"{scratch}/r", "--jobs", "1", *flags]
            with subprocess.Popen(arguments, stdout=subprocess.DEVNULL) as process:
                yield process, Path(scratch, "r")

    @contextmanager
    def run(self, changes: dict[str, Any]) -> Iterator[Path]:
        with self.start("run", changes) as (process, folder):
            if process.wait() != 0:
                raise SystemExit("exp run failed")
            yield folder

    def trials(self, candidates: list[Settings], changes: dict[str, Any]) -> list[list[Trial]]:
        """By candidate."""
        contenders = {f"c{place}": contender(settings) for place, settings in enumerate(candidates)}
        with self.run(changes | {"contenders": contenders}) as folder:
            rows = table(folder / "trials.csv")

        def trials_of(label: str) -> list[Trial]:
            pairs = list(
                zip(*([row for row in rows if row["variant"] == name] for name in (label, "astar")), strict=True)
            )
            solved = [(length(own), length(astar)) for own, astar in pairs if own["status"] == "ok"]
            usual = sum(own for own, _ in solved) / sum(astar for _, astar in solved) if solved else 1

            def trial(own: Row, astar: Row) -> Trial:
                priced = length(own) if own["status"] == "ok" else 2 * max(1, usual) * length(astar)
                return Trial(priced, float(own["expansions"]), length(astar), float(astar["expansions"]))

            return [trial(own, astar) for own, astar in pairs]

        return [trials_of(label) for label in contenders]

    def on_pool(self, candidates: list[Settings], cases: list[int], seed: int) -> list[list[Trial]]:
        pairs: dict[str, list[list[int]]] = {}
        for case in map(self.pool.__getitem__, cases):
            ends = [int(case[column]) for column in ("start_x", "start_y", "goal_x", "goal_y")]
            pairs.setdefault(case["map"].replace("-", "/", 1), []).append(ends)
        maps = [{"movingai": name, "pairs": listed} for name, listed in pairs.items()]
        return self.trials(candidates, {"maps": maps, "cases": "all", "seed": seed})

    def on_fresh_cases(self, winner: Settings) -> list[Trial]:
        return self.trials([winner], FRESH_CASES)[0]


@contextmanager
def race(bench: Bench, budget: int, seed: int, *flags: str) -> Iterator[Path]:
    """The folder of a tuning whose race is over."""
    limits = {"expansions": f"{bench.limit}x"} if bench.limit else {}
    changes = {"budget": budget, "seed": seed, "objective": {"metric": "line_length", "limits": limits}}
    with bench.start("tune", changes, *flags) as (process, folder):
        # Every tuner's winner is scored on the same cases afterwards, so exp need not confirm its own.
        while process.poll() is None and not (folder / "confirm").exists():
            time.sleep(0.05)
        process.terminate()
        process.wait()
        yield folder


def with_exp(bench: Bench, budget: int, seed: int, *flags: str) -> Settings:
    with race(bench, budget, seed, *flags) as folder:
        saved = json.loads((folder / "race.json").read_text())
    return dict(saved["candidates"][saved["winner"]]["values"])


def with_exp_carried_on(bench: Bench, budget: int, seed: int) -> Settings:
    """Tunes with a third of the budget, and then carries that race on."""
    with race(bench, budget // 3, seed) as earlier:
        return with_exp(bench, budget, seed, "--reuse", str(earlier))


def with_optuna(bench: Bench, budget: int, seed: int) -> Settings:
    cases = random.Random(seed).sample(range(len(bench.pool)), CASES_FOR_A_CANDIDATE)

    def objective(candidate: optuna.Trial) -> float:
        for name, span in RANGES.items():
            suggest = candidate.suggest_int if is_whole(name) else candidate.suggest_float
            suggest(name, span["from"], span["to"], log="scale" in span)
        [trials] = bench.on_pool([candidate.params], cases, seed)
        candidate.set_user_attr("excess", load(trials) - bench.limit if bench.limit else 0)
        return score(trials)

    sampler = optuna.samplers.TPESampler(seed=seed, constraints_func=lambda done: [done.user_attrs["excess"]])
    study = optuna.create_study(direction="maximize", sampler=sampler)
    study.optimize(objective, n_trials=budget // CASES_FOR_A_CANDIDATE)
    return study.best_params


def with_irace(bench: Bench, budget: int, seed: int) -> Settings:
    history: dict[str, list[Trial]] = {}

    def cost(candidate: Settings, trial: Trial) -> float:
        """irace has no limits, so a candidate with twice the allowed expansions so far pays as for a failure."""
        trials = history.setdefault(str(candidate), [])
        trials.append(trial)
        excess = max(0, load(trials) / bench.limit - 1) if bench.limit else 0
        return trial.length + excess * trial.astar_length

    def costs(rows: list[Row]) -> Iterator[float]:
        batches: dict[tuple[str, str], list[int]] = {}
        for place, row in enumerate(rows):
            batches.setdefault((row["case"], row["seed"]), []).append(place)
        found: dict[int, float] = {}
        for (case, case_seed), places in batches.items():
            candidates = [settings(rows[place]) for place in places]
            results = bench.on_pool(candidates, [int(case)], int(case_seed))
            for place, candidate, [trial] in zip(places, candidates, results, strict=True):
                found[place] = cost(candidate, trial)
        return (found[place] for place in range(len(rows)))

    def settings(row: Row) -> Settings:
        return {name: float(row[name]) for name in RANGES}

    parameters = "\n".join(
        f'{name} "" {"i" if is_whole(name) else "r"}{",log" * ("scale" in span)} ({span["from"]}, {span["to"]})'
        for name, span in RANGES.items()
    )
    arguments = ["Rscript", str(HERE / "irace.R"), parameters, *map(str, [len(bench.pool), budget, seed])]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as irace:
        lines: list[str] = []
        for line in irace.stdout or []:
            if line == "won\n":
                return settings(next(csv.DictReader(lines)))
            if line == "run\n":
                print(*costs(list(csv.DictReader(lines))), file=irace.stdin, flush=True)
                lines.clear()
            else:
                lines.append(line)
    raise SystemExit("irace ended without a winner")


TUNERS: dict[str, Callable[[Bench, int, int], Settings]] = {
    "untuned": lambda bench, budget, seed: {},
    "exp": with_exp,
    "exp-carried-on": with_exp_carried_on,
    "irace": with_irace,
    "optuna": with_optuna,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--exp", default="exp", help="the program")
    parser.add_argument("--tuners", nargs="+", choices=TUNERS, default=list(TUNERS))
    parser.add_argument("--budgets", nargs="+", type=int, default=[1000, 3000])
    parser.add_argument("--seeds", nargs="+", type=int, default=range(1, 8))
    parser.add_argument("--limit", type=float, help="expansions, as a multiple of A*'s")
    flags = parser.parse_args()
    optuna.logging.set_verbosity(optuna.logging.WARNING)

    bench = Bench(flags.exp, flags.limit)
    for budget in flags.budgets:
        for name in flags.tuners:
            scores = []
            for seed in flags.seeds:
                trials = bench.on_fresh_cases(TUNERS[name](bench, budget, seed))
                scores.append(100 * (1 - sum(trial.length for trial in trials) / bench.smoothed_length))
                figures = f"{scores[-1]:.2f} against smoothed A*, {score(trials):.2f} against A*, {load(trials):.2f}x"
                print(f"{name}, {budget} trials, seed {seed}: {figures}", flush=True)
            print(f"{name}, {budget} trials: mean {statistics.mean(scores):.2f}, worst {min(scores):.2f}", flush=True)


if __name__ == "__main__":
    main()
