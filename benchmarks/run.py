"""Every speed benchmark, one after another, as one Markdown page.

python benchmarks/run.py                     all of them
python benchmarks/run.py review interfaces   only these
python benchmarks/run.py --large             with the larger inputs, 20,000 documents among them (hours)

Each is a script of this folder, which can also be run alone. Those that measure accuracy are named in the
docs, beside their figures.
"""

import argparse
import os
import platform
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple


class Benchmark(NamedTuple):
    title: str
    large: str = ""
    """Its options for the larger inputs."""


BENCHMARKS = {
    "review": Benchmark("Whole reviews", "--copies 8 --rounds 1 --scale 2000"),
    "interfaces": Benchmark("The Python API, the command line and HTTP", "--large 255"),
    "reading": Benchmark("Reading text PDFs"),
    "ocr": Benchmark("OCR", "--pages 30"),
    "structure": Benchmark("Sentences and sections"),
    "crf": Benchmark("The CRF beside CRFsuite", "--train 326"),
    "training_scale": Benchmark("Training on ten times the contracts"),
    "answers": Benchmark("Training and answering questions"),
    "teaching": Benchmark("Teaching"),
    "analysis_scale": Benchmark("Analysing ten times the documents"),
    "app": Benchmark("The app in a browser"),
}


def run(name: str, *, large: bool) -> bool:
    """Print one benchmark's section, and say whether it finished."""
    title, options = BENCHMARKS[name]
    arguments = options.split() if large else []
    print(f"\n## {title}\n\n`{' '.join(['python', f'benchmarks/{name}.py', *arguments])}`\n", flush=True)
    start = time.perf_counter()
    script = Path(__file__).with_name(f"{name}.py")
    status = subprocess.run([sys.executable, "-X", "utf8", script, *arguments], check=False).returncode
    print(f"{name}: {time.perf_counter() - start:.0f} s", file=sys.stderr)
    if status:
        print(f"\n**It failed, with status {status}.**")
    return not status


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    parser.add_argument("--large", action="store_true")
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in BENCHMARKS]:
        parser.error(f"there is no benchmark {unknown[0]}")
    print(f"# Speed\n\n{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}.")
    failed = [name for name in options.names or BENCHMARKS if not run(name, large=options.large)]
    if failed:
        raise SystemExit(f"These failed: {', '.join(failed)}.")


if __name__ == "__main__":
    main()
