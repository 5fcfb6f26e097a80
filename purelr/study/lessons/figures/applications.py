"""The figures and tables of the lessons on applications."""

from collections import Counter

from ....common.document import Table
from ...applications import diagnosis, faces, synthetic
from ...applications.diagnosis import Patient
from ...applications.examples import Examples
from ...plotting.figure import Figure, Layer, Line
from .layers import build_class_points

# diagnosis


def plot_risk_by_radius(model: diagnosis.Model, test: Examples[Patient]) -> Figure:
    """Plot the predicted probability of cancer against worst_radius, for each patient in `test`."""
    radii = [patient["worst_radius"] for patient in test.inputs]
    risks = [diagnosis.compute_risk(model, patient) for patient in test.inputs]
    threshold = Line((7, 37), (0.5, 0.5), "threshold", dashed=True)
    layers: list[Layer] = [*build_class_points(radii, risks, test.labels, test.classes), threshold]
    axis_labels = "worst radius of the cell nuclei", "probability of cancer"
    return Figure("The test set", *axis_labels, layers)


def build_threshold_table(model: diagnosis.Model, test: Examples[Patient]) -> Table:
    """Tabulate the false negatives and the false positives on `test` at three thresholds."""
    rows = []
    for threshold in (0.9, 0.5, 0.05):
        predictions = [
            diagnosis.compute_risk(model, patient) > threshold for patient in test.inputs
        ]
        counts = Counter(zip(test.labels, predictions, strict=True))
        rows.append([threshold, counts[1, False], counts[0, True]])
    return Table(["threshold", "cancers missed", "false alarms"], rows)


# faces


def plot_sample_images() -> list[Figure]:
    """Plot one synthetic image of each class."""
    non_face, face = synthetic.pictures(2).inputs
    return [
        faces.plot_image("A synthetic face", face),
        faces.plot_image("Not a face", non_face),
    ]
