"""Held-out accuracy of the three applications on real data, and of scikit-learn on the same splits.

    python -m tests.benchmarks.applications REVIEWS.csv

It needs scikit-learn, and scikit-image for `lfw_subset`: 100 faces from Labeled Faces in the Wild,
and 100 background patches. REVIEWS.csv is any file that `purelr lesson sentiment --data` reads.
Pang and Lee's review sentences are test/corpora/polarity-en-pang&lee2.csv in Debian's
python3-pattern. The faces and the reviews are parsed by the same readers as a user's files.
"""

import sys
import tempfile
import time
from pathlib import Path
from statistics import mean

from skimage.data import lfw_subset
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from purelr.data import bundled
from purelr.study.applications import diagnosis, faces, readers, sentiment
from purelr.study.applications.examples import accuracy, baseline, split

SPLIT_COUNT = 10


def load_lfw_examples():
    """Return `lfw_subset` as labelled examples, by writing it as PGM files and reading those."""
    with tempfile.TemporaryDirectory() as directory:
        for index, image in enumerate(lfw_subset()):
            path = Path(directory, "face" if index < 100 else "other", f"{index:03}.pgm")
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(b"P5 25 25 255\n" + (image * 255).round().astype("uint8").tobytes())
        return readers.read_images(directory)[0]


def benchmark_application(application, examples, *peer_transformers):
    """Print the mean test accuracy of the module `application`, of scikit-learn and of a baseline.

    `peer_transformers` turn the inputs of `examples` into features for scikit-learn.
    """
    accuracies, peer_accuracies, baseline_accuracies, training_seconds = [], [], [], []
    for seed in range(SPLIT_COUNT):
        training, test = split(examples, seed)
        start = time.perf_counter()
        model = application.learn(training)
        training_seconds.append(time.perf_counter() - start)
        accuracies.append(accuracy([application.predict(model, x) for x in test.inputs], test))
        peer = make_pipeline(*peer_transformers, LogisticRegression(max_iter=1000))
        peer.fit(training.inputs, training.labels)
        peer_accuracies.append(peer.score(test.inputs, test.labels))
        baseline_accuracies.append(baseline(training, test))
    print(
        f"{application.__name__.split('.')[-1]:<10}{len(examples.labels):>5} examples  "
        f"purelr {mean(accuracies):.1%} ({min(accuracies):.1%} to {max(accuracies):.1%})  "
        f"scikit-learn {mean(peer_accuracies):.1%}  baseline {mean(baseline_accuracies):.1%}  "
        f"learning {mean(training_seconds):.2f} s"
    )


def main(reviews_path):
    print(f"Means of {SPLIT_COUNT} splits, each holding out a quarter.")
    patients, _ = readers.patients(bundled.table("cancer"))
    benchmark_application(diagnosis, patients, DictVectorizer(sparse=False), StandardScaler())
    reviews, _ = readers.read_reviews(Path(reviews_path).read_bytes(), reviews_path)
    benchmark_application(sentiment, reviews, CountVectorizer(binary=True))
    flattener = FunctionTransformer(lambda images: [sum(rows, []) for rows in images])
    benchmark_application(faces, load_lfw_examples(), flattener, StandardScaler())


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
