import doctest
import math

import pytest
from pytest import approx

from purelr.data.parsing.table import read_table
from purelr.study.applications import diagnosis, faces, readers, sentiment
from purelr.study.applications.examples import Examples, baseline, build_accuracy_blocks, split

REVIEWS = [("good", "Fine, really"), ("bad", '"So" dull'), ("good", "Great"), ("bad", "No; no")]


def quote_csv_cell(text):
    return '"' + text.replace('"', '""') + '"'


def test_split_holds_out_quarter_per_class():
    examples = Examples(list(range(24)), [0] * 16 + [1] * 8, ["a", "b"])
    training, test = split(examples)
    assert sorted(training.inputs + test.inputs) == examples.inputs
    assert test.labels == [0, 0, 0, 0, 1, 1] == [int(index >= 16) for index in test.inputs]
    assert training.labels != sorted(training.labels)


def test_split_rejects_class_with_three_examples():
    with pytest.raises(ValueError, match='"b" has 3'):
        split(Examples(list(range(8)), [0] * 5 + [1] * 3, ["a", "b"]))


def test_baseline_takes_majority_class_from_training_set():
    assert baseline(Examples([], [1, 1, 0], []), Examples([], [0, 0, 0, 1], [])) == 0.25


def test_confusion_matrix_has_one_row_per_true_class():
    test = Examples([], [0, 0, 0, 1], ["well", "ill"])
    assert build_accuracy_blocks([0, 1, 1, 1], test, test)[1].rows == [
        ["well", 1, 2],
        ["ill", 0, 1],
    ]


def test_diagnosis_standardises_measurements_and_drops_constants():
    patients = [{"size": size, "ward": 0.1} for size in (1, 1, 5, 5, 1, 5)]
    model = diagnosis.learn(Examples(patients, [0, 0, 1, 1, 1, 0], ["a", "b"]), l2=0)
    assert model.scales == {"size": approx((3, 2))}
    assert diagnosis.compute_risk(model, {"size": 5}) == approx(2 / 3)
    with pytest.raises(ValueError, match="no measurement varies"):
        diagnosis.learn(Examples([{"ward": 1}] * 2, [0, 1], ["a", "b"]))


def test_patients_reader_rejects_three_classes():
    with pytest.raises(ValueError, match="kind has 3: a, b, c"):
        readers.patients(read_table(b"size,kind\n1,a\n2,b\n3,c\n", "t.csv"))


def test_bag_normalizes_case_repeats_and_accents():
    assert sentiment.bag("Isn’t CAFÉ cafe\u0301?")[1:] == ["isn't", "café"]
    assert doctest.testmod(sentiment) == (0, 1)


def test_sparse_update_equals_dense_update():
    texts, labels = ["good fun", "dull", "not good"], [1, 0, 0]
    words = [sentiment.INTERCEPT, "good", "fun", "dull", "not"]
    X = [[1, 1, 1, 0, 0], [1, 0, 0, 1, 0], [1, 1, 0, 0, 1]]
    w = [0] * 5
    for x, y in zip(X * 3, labels * 3, strict=True):
        h = 1 / (1 + math.exp(-sum(a * b for a, b in zip(w, x, strict=True))))
        w = [wi + 0.5 * (y - h) * xi for wi, xi in zip(w, x, strict=True)]
    learned_weights = sentiment.learn(Examples(texts, labels, []), alpha=0.5, passes=3)
    assert learned_weights == approx(dict(zip(words, w, strict=True)))
    assert sentiment.predict(learned_weights, "fun, unheard of") == 1


@pytest.mark.parametrize(
    "preamble, line_template",
    [
        ("", "{label}\t{text}\n"),
        ("", '"{label}"\t{text}\n'),
        ("", "{text}\t{label}\r\n\r\n"),
        ("\ufeff", '"{label}",{quoted}\n'),
        ("Our survey\nreview;verdict\n", "{quoted};{label};;\n"),
        ("id,verdict,review,shop\n", "{index},{label},{quoted},A\n"),
    ],
)
def test_reviews_reader_accepts_common_layouts(preamble, line_template):
    lines = [
        line_template.format(index=index, label=label, text=text, quoted=quote_csv_cell(text))
        for index, (label, text) in enumerate(REVIEWS * 3)
    ]
    examples, diagnostics = readers.read_reviews((preamble + "".join(lines)).encode(), "r.txt")
    assert [text.strip() for text in examples.inputs] == [text for _, text in REVIEWS * 3]
    assert (examples.labels, examples.classes) == ([1, 0] * 6, ["bad", "good"])
    assert bool(diagnostics) == ("\n" in preamble)


def test_review_text_may_contain_delimiter():
    examples, _ = readers.read_reviews(b"1,fine, really\n0,dull\n1,a, b, c\n0,no\n", "r.txt")
    assert [text.split() for text in examples.inputs[::2]] == [["fine", "really"], list("abc")]


@pytest.mark.parametrize(
    "content, message",
    [
        (b"", "does not hold reviews"),
        (b"just words\nand more\n", "does not hold reviews"),
        (b"good\ta\ngood\tb\n", "does not hold reviews"),
        (b"a\t1\nb\t0\nc\t1\nd\t0\ne\t2\n", 'line 5: "2" is not one of the labels 0, 1'),
        (b"a\t1\nb\t0\nc\t1\nd\t0\ne\n", "line 5: it needs a review"),
        (b"a,2\nb,2\nc,1\nd,1\ne,1\nf,0\ng,0\nh,0\n", 'line 1: "2" is not one of'),
        (b"1,y,aa\n0,y,bb\n1,n,cc\n0,n,dd\n", "two columns that could be the labels"),
        (b"good\tcaf\xe9\n", "name its encoding"),
    ],
)
def test_reviews_reader_rejects_malformed_file(content, message):
    with pytest.raises(ValueError, match=message):
        readers.read_reviews(content, "r.txt")


@pytest.mark.parametrize(
    "content",
    [
        b"P2\r\n# a comment 7\r\n3 2\r\n10\r\n0 5 10\r\n10 # more\r\n1 0\r\n",
        b"P5 3 2 100\n\x00\x32\x64\x64\x0a\x00",
        b"P5\n3 2\n1000\n\x00\x00\x01\xf4\x03\xe8\x03\xe8\x00\x64\x00\x00",
    ],
)
def test_parse_pgm_returns_same_image_for_all_formats(content):
    assert readers.parse_pgm(content, "a.pgm") == [[0, 0.5, 1], [1, 0.1, 0]]


@pytest.mark.parametrize(
    "content",
    [b"", b"P6 1 1 255\nabc", b"P5 2 2 255\nabc", b"P2 1 1 9\n10", b"P2 1 1 0\n0", b"P2 0 0 1\n"]
    + [b"P2 1 1 9\nx", b"P2 1 1 9\n-1", b"P5 999999999 999999999 255\n"],
)
def test_parse_pgm_error_names_damaged_file(content):
    with pytest.raises(ValueError, match="^a.pgm is "):
        readers.parse_pgm(content, "a.pgm")


def test_resize_image_averages_any_size_to_16_by_16():
    assert faces.resize_image([[0, 1] * 16] * 48) == [[0.5] * 16] * 16
    assert faces.resize_image([[0, 1]]) == [[0] * 8 + [1] * 8] * 16


def test_face_features_are_invariant_to_brightness_and_contrast():
    assert (
        faces.extract_features([[0.1, 0.3]])
        == approx([1, -1, 1])
        == faces.extract_features([[0.2, 0.9]])
    )
    assert faces.extract_features([[0.5, 0.5]]) == [1, 0, 0]


def test_image_reader_labels_face_directory_one_and_skips_other_files(tmp_path):
    for name in ["face/a.PGM", "face/._a.pgm", "non-face/deep/b.pgm", "non-face/c.jpg", ".git/d"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(b"P2 1 1 1\n%d" % name.startswith("face"))
    examples, (diagnostic,) = readers.read_images(str(tmp_path))
    assert (examples.classes, examples.labels) == (["non-face", "face"], [0, 1])
    assert [image[0][0] for image in examples.inputs] == [0, 1]
    assert "c.jpg" in diagnostic.text
    (tmp_path / "face/a.PGM").unlink()
    with pytest.raises(ValueError, match="has no .pgm files"):
        readers.read_images(str(tmp_path))
    with pytest.raises(ValueError, match="must hold two folders"):
        readers.read_images(str(tmp_path / "face"))
