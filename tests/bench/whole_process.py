"""Times whole processes. The engines take turns, so that a busy moment falls on all alike."""

import statistics
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from measuring import (
    PEERS,
    Commands,
    Failure,
    Settings,
    Speed,
    build,
    print_row,
    run,
    run_with_peak,
    speed_over_peers,
)


@dataclass
class Result:
    name: str
    build_seconds: float
    megabytes: float
    seconds: dict[str, float] = field(default_factory=dict)
    peak_megabytes: dict[str, float] = field(default_factory=dict)


def training_arguments(program: Path) -> list[str]:
    """Those of the small run that NAME.SIZE.out records, if there is one."""
    return [small.suffixes[-2][1:] for small in program.parent.glob(f"{program.stem}.*.out")][:1]


def measure(program: Path, others: Commands, settings: Settings) -> Result:
    expected = program.with_suffix(".out").read_bytes()
    with tempfile.TemporaryDirectory() as folder:
        plain = Path(folder, program.stem)
        result = Result(program.stem, build(program, plain, settings), plain.stat().st_size / 2**20)
        commands = {"built": [str(plain)]}
        if settings.trains:
            arguments = training_arguments(program)
            build(program, Path(folder, "trained"), settings, "--train", "--", *arguments)
            commands["trained"] = [f"{folder}/trained"]
            result.name += "" if arguments else "*"
        commands |= {name: [*command, str(program)] for name, command in others.items()}
        for engine, command in commands.items():
            first, result.peak_megabytes[engine] = run_with_peak(command, settings)
            if first.output != expected:
                raise Failure(f"{engine} printed the wrong output")
            result.seconds[engine] = first.seconds
        for _ in range(settings.runs - 1):
            for engine, command in commands.items():
                result.seconds[engine] = min(run(command, settings).seconds, result.seconds[engine])
    return result


def geometric_mean(results: list[Result]) -> Result:
    mean = statistics.geometric_mean
    engines = results[0].seconds
    return Result(
        "geometric mean",
        mean(result.build_seconds for result in results),
        mean(result.megabytes for result in results),
        {e: mean(result.seconds[e] for result in results) for e in engines},
        {e: mean(result.peak_megabytes[e] for result in results) for e in engines},
    )


def print_result(result: Result, speed: Speed) -> None:
    cells = [f"{seconds * 1000:.1f}" for seconds in result.seconds.values()]
    cells += [f"{ratio:.2f}x" for ratio in (speed.built, speed.trained) if ratio is not None]
    cells += [f"{megabytes:.1f}" for megabytes in result.peak_megabytes.values()]
    print_row(result.name, cells + [f"{result.build_seconds:.2f}", f"{result.megabytes:.1f}"])


def speed_of(suite: str, result: Result) -> Speed:
    trained = speed_over_peers(result.seconds, "trained") if "trained" in result.seconds else None
    return Speed(suite, result.name, speed_over_peers(result.seconds, "built"), trained)


def mean_speed(speeds: list[Speed]) -> Speed:
    """Each program counts against whichever peer is faster on it."""
    trained = [speed.trained for speed in speeds if speed.trained is not None]
    return Speed(
        speeds[0].suite,
        "geometric mean",
        statistics.geometric_mean(speed.built for speed in speeds),
        statistics.geometric_mean(trained) if trained else None,
    )


def run_suite(
    suite: str, programs: list[Path], others: Commands, settings: Settings
) -> list[Speed]:
    own = ["built", "trained"] if settings.trains else ["built"]
    engines = [*own, *others]
    print_row(
        suite,
        [f"{engine} ms" for engine in engines]
        + own
        + [f"{engine} MB" for engine in engines]
        + ["build s", "file MB"],
    )
    results, speeds = [], []
    for program in programs:
        results.append(measure(program, others, settings))
        speeds.append(speed_of(suite, results[-1]))
        print_result(results[-1], speeds[-1])
    if len(results) > 1 and any(peer in others for peer in PEERS):
        print_result(geometric_mean(results), mean_speed(speeds))
    if any(result.name.endswith("*") for result in results):
        print("* trained on the input that is measured")
    return speeds
