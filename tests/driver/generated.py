#!/usr/bin/env python3
"""Checks that large machine-written programs build and run.

Usage: generated.py KILN [--scaling]
With --scaling, it also prints how the times grow from a quarter of the size.
"""

import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

GROWTH = 4


# Each writes a program of this size that prints the size.
def switch(folder: Path, size: int) -> str:
    cases = "".join(f"case {i}: return {i % 7};\n" for i in range(size))
    return f"""function pick(i) {{ switch (i) {{ {cases} }} }}
        let n = 0; for (let i = 0; i < {size}; i++) n += pick(i) === i % 7; console.log(n);"""


def array(folder: Path, size: int) -> str:
    items = ",".join(f'"s{i}"' if i % 9 == 0 else f"{i}.5" for i in range(size))
    return f"let n = 0; for (const item of [{items}]) n++; console.log(n);"


def modules(folder: Path, size: int) -> str:
    (folder / "m0.mjs").write_text("export const one = () => 1, add = (n) => n + 1;")
    for i in range(1, size):
        (folder / f"m{i}.mjs").write_text(
            f'import {{ one as other }} from "./m{i // 2}.mjs";'
            "export const one = () => 1, add = (n) => n + other();"
        )
    imports = "".join(f'import {{ add as a{i} }} from "./m{i}.mjs";\n' for i in range(size))
    return f"{imports}let n = 0;{''.join(f'n = a{i}(n);' for i in range(size))}console.log(n);"


def bundle(folder: Path, size: int) -> str:
    parts = "".join(f'function(e,t){{e.k{i}=function(n){{return t("é"+n)?n+1:0}};return e.k{i}}},'
                    for i in range(size))
    return (f"var n=0;[{parts}].forEach(function(m,i){{n=m({{}},Boolean)(n);"
            "i%100||new Error().stack});console.log(n)")


SIZES = {switch: 100_000, array: 1_100_000, modules: 5_000, bundle: 40_000}


def seconds_of(command: list[str | Path], expected: str | None) -> float:
    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start = spent()
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode != 0 or expected not in (None, result.stdout):
        sys.exit(f"{command}: exit code {result.returncode}\n{result.stdout}{result.stderr}")
    return spent() - start


def measure(kiln: str, write: Callable[[Path, int], str], size: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as name:
        source, executable = Path(name) / "main.mjs", Path(name) / "main"
        # The budget bounds the work of LLVM, which would otherwise hide the rest.
        (Path(name) / "toolchain.toml").write_text("[build]\naot-budget = 2000\n")
        source.write_text(write(Path(name), size))
        return {
            "run": seconds_of([kiln, "run", source], f"{size}\n"),
            "build": seconds_of([kiln, "build", source, "-o", executable], None),
            "built": seconds_of([executable], f"{size}\n"),
        }


def main() -> None:
    kiln = sys.argv[1]
    for write, size in SIZES.items():
        large = measure(kiln, write, size)
        if "--scaling" in sys.argv:
            for step, seconds in measure(kiln, write, size // GROWTH).items():
                print(f"{write.__name__} of {size}, {step}: {large[step]:.2f} s of CPU, "
                      f"and {seconds:.2f} s at a quarter of the size", flush=True)


if __name__ == "__main__":
    main()
