"""Train the shipped genre and topic models on corpus/train. This is `make models`."""

from benchmarks.data import data_file
from genrefacet.indexer.classify.labeller import shipped_path
from genrefacet.indexer.classify.training.examples import read_examples
from genrefacet.indexer.classify.training.trainer import Trainer
from genrefacet.indexer.commands.output_file import replace_file
from genrefacet.indexer.core.schemes import GENRE, TOPIC

# Larger and slower than what a user's facet gets by default.
PARAMETERS = {"terms": 90_000, "hidden": 256, "rounds": 2, "held_out": 4000}
# Each switch lowers one facet's cross-validated log loss, and not the other's.
SWITCHES = {GENRE: {"grafts": True}, TOPIC: {"mixup": True}}


def main() -> None:
    archives = sorted(map(str, data_file("corpus").glob("train-*.warc.zst")))
    examples = read_examples(data_file("corpus/train.tsv"), archives)
    for facet in (GENRE, TOPIC):
        sample = examples.of(facet)
        model = Trainer(changed=PARAMETERS | SWITCHES[facet]).train(facet, sample)
        replace_file(shipped_path(facet), model.content)
        print(f"{facet}: {len(sample):,} pages, {len(model.content) / 1e6:.1f} MB", flush=True)
    print("Now run `python -m benchmarks.labels`, and put its figures in docs/models.md.")


if __name__ == "__main__":
    main()
