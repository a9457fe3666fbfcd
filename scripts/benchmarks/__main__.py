"""Every benchmark, each in a process of its own so that its peak memory is its own: python -m scripts.benchmarks"""

import argparse
import subprocess
import sys

BENCHMARKS = {
    "read": "a photo, against a blob detector",
    "watch": "a tracked frame, against decoding it",
    "hint": "a hint from the solved game",
    "corrections": "ten times the corrections in a record, against the first tenth",
    "page": "from an action to its paint; needs Chromium",
}


def main() -> int:
    parser = argparse.ArgumentParser(description="Run the benchmarks. Each has more flags as scripts.benchmarks.NAME.")
    parser.add_argument("--only", nargs="+", choices=BENCHMARKS, default=list(BENCHMARKS))
    failed = []
    for name in parser.parse_args().only:
        print(f"\n== {name}: {BENCHMARKS[name]}", flush=True)
        if subprocess.call([sys.executable, "-m", f"scripts.benchmarks.{name}"]):
            failed.append(name)
    if failed:
        print(f"Failed or missed a target: {', '.join(failed)}.", file=sys.stderr)
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
