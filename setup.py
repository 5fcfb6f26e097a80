import runpy
from pathlib import Path

from setuptools import find_packages, setup

ROOT = Path(__file__).parent
version = runpy.run_path(str(ROOT / "purelr" / "__init__.py"))["__version__"]

setup(
    name="purelr",
    version=version,
    description="Linear and logistic regression in pure Python, to read beside the slides",
    long_description=(ROOT / "README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="MIT",
    python_requires=">=3.11",
    packages=find_packages(include=["purelr", "purelr.*"]),
    package_data={"": ["py.typed", "*.md", "*.html", "styles/*", "scripts/*", "sets/*"]},
    entry_points={"console_scripts": ["purelr = purelr.cli:main"]},
    extras_require={"test": ["pytest"], "dev": ["pytest", "ruff", "mypy"]},
)
