"""Fuzz one parser with atheris, which is installed by hand. It is not a part of the test suite.

    PYTHONPATH=tests python -m fuzz archives .cache/fuzz -max_total_time=600

The first input for each distinct crash is saved in the folder, and the run goes on.
"""

import sys
import traceback
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["genrefacet"]):
    from fuzz.targets import TARGETS


def main():
    name, folder, *flags = sys.argv[1:]
    check, seeds = TARGETS[name]
    corpus = Path(folder, name)
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds()):
        (corpus / f"seed-{number}").write_bytes(seed)

    def run(data):
        try:
            check(data)
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            finding = Path(folder, f"crash-{name}-{Path(place.filename).stem}-{place.lineno}")
            if not finding.exists():
                finding.write_bytes(data)
                traceback.print_exc()

    usual = ["-max_len=8192", "-timeout=120", "-print_final_stats=1", f"-artifact_prefix={corpus}-"]
    atheris.Setup([sys.argv[0], str(corpus), *usual, *flags], run)
    atheris.Fuzz()


main()
