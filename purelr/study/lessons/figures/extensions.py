"""The figures and tables of the lessons that go beyond the slides."""

from collections.abc import Callable

from ....common.document import Table
from ....slides import likelihood, logistic, multivariate, polynomial, softmax
from ...plotting.figure import Figure, Layer, Points
from .layers import Matrix, Vector, build_class_points, build_class_regions, build_curve, get_column

# likelihood


def plot_likelihood_and_cost(X: Matrix, y: Vector) -> list[Figure]:
    """Plot the likelihood and the cost against the slope, at the optimal intercept."""
    theta0, theta1 = multivariate.normal_equations(X, y)

    def compute_likelihood(slope: float) -> float:
        return likelihood.gaussian_likelihood([theta0, slope], X, y, sigma=1)

    def compute_cost(slope: float) -> float:
        return multivariate.cost([theta0, slope], X, y)

    def plot_objective(
        title: str, y_label: str, objective: Callable[[float], float], style: int
    ) -> Figure:
        """Plot `objective` against the slope θ₁, with a point at the least-squares slope."""
        curve = build_curve(objective, (0.6, 2.2), style=style)
        optimum = Points([theta1], [objective(theta1)], "the best slope", 1)
        return Figure(title, "θ₁", y_label, [curve, optimum])

    return [
        plot_objective("The likelihood is highest", "likelihood L", compute_likelihood, 2),
        plot_objective("where the cost is lowest", "cost J", compute_cost, 0),
    ]


# polynomials


def plot_polynomial_regions(w: Vector, degree: int, X: Matrix, y: Vector) -> Figure:
    """Plot the examples over the class regions of a polynomial classifier of `degree`."""

    def predict_class(x1: float, x2: float) -> int:
        return logistic.predict(w, polynomial.features([1, x1, x2], degree))

    axis_range = (-1.6, 1.6)
    layers: list[Layer] = [
        build_class_regions(predict_class, axis_range, axis_range),
        *build_class_points(get_column(X, 1), get_column(X, 2), y),
    ]
    return Figure(f"Degree {degree}", "x₁", "x₂", layers, axis_range, axis_range, square=True)


def build_term_count_table() -> Table:
    """Tabulate the number of polynomial terms, by the number of attributes and the degree."""
    degrees = (1, 2, 3, 4)
    rows = [[d, *(len(polynomial.terms(d, degree)) for degree in degrees)] for d in (2, 5, 10)]
    return Table(["attributes", *(f"degree {degree}" for degree in degrees)], rows)


# softmax


def plot_species_regions(
    W: Matrix,
    make_features: Callable[[float, float], Vector],
    bills: Matrix,
    y: Vector,
    species_names: list[str],
) -> Figure:
    """Plot the penguins over the class regions of the softmax weights `W`.

    Each row of `bills` is a length and a depth, which `make_features` converts to an input x.
    """

    def predict_species(length: float, depth: float) -> int:
        return softmax.predict(W, make_features(length, depth))

    x_range, y_range = (31, 60), (12.5, 22)
    region_names = [f"predicts {name}" for name in species_names]
    layers: list[Layer] = [
        build_class_regions(predict_species, x_range, y_range, region_names),
        *build_class_points(get_column(bills, 0), get_column(bills, 1), y, species_names),
    ]
    title = "Three classes, three straight boundaries"
    return Figure(title, "bill length, in mm", "bill depth, in mm", layers, x_range, y_range)
