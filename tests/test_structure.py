"""The layout of the package: what may import what, and what may print."""

import ast
import re
import subprocess
import sys
from collections import Counter, defaultdict
from functools import cache
from graphlib import TopologicalSorter
from importlib.util import resolve_name

import pytest

from support import ROOT, list_modules

MODULES = set(list_modules(""))
ALLOWED_IMPORTS = {
    "slides": [],
    "common": [],
    "data": ["common"],
    "fitting": ["slides", "common", "data"],
    "study": ["slides", "common", "data", "fitting", "grading", "course"],
    "grading": ["common", "data"],
    "course": ["grading"],
    "cli": ["slides", "common", "data", "fitting", "study", "grading", "course"],
}
ALLOWED_STAGE_IMPORTS = {
    "submission": [],
    "sandbox": ["submission"],
    "scoring": ["submission", "sandbox"],
    "repair": ["submission", "sandbox"],
    "feedback": ["submission", "sandbox", "scoring", "repair"],
}
# These two re-export public names through a module-level __getattr__.
FACADES = {"purelr", "purelr.grading"}


@cache
def parse_module(module):
    """Return every syntax node of `module`, and the name of its package."""
    path = ROOT / module.replace(".", "/")
    package = module if path.is_dir() else module.rpartition(".")[0]
    path = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
    return list(ast.walk(ast.parse(path.read_bytes()))), package


@cache
def find_imports(module):
    """Return the modules that `module` imports anywhere, even in a function or for typing."""
    nodes, package = parse_module(module)
    imports = set()
    for node in nodes:
        if isinstance(node, ast.Import):
            imports.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            names = {f"{source}.{alias.name}" for alias in node.names}
            imports.update(name if name in MODULES else source for name in names)
    return imports


def find_imported_children(part, parent):
    """Return the direct children of package `parent` that the modules in `part` import."""
    imports = set().union(*map(find_imports, list_modules(part)))
    matches = [re.match(rf"{parent}\.(\w+)", name) for name in imports]
    return {match[1] for match in matches if match}


@pytest.mark.parametrize("part", ALLOWED_IMPORTS)
def test_package_imports_point_one_way(part):
    assert find_imported_children(part, "purelr") <= {part, *ALLOWED_IMPORTS[part]}


@pytest.mark.parametrize("stage", ALLOWED_STAGE_IMPORTS)
def test_grading_stage_imports_only_earlier_stages(stage):
    imported = find_imported_children(f"grading/{stage}", "purelr.grading")
    stages = {*ALLOWED_STAGE_IMPORTS, "authoring", "classroom", "pipeline"}
    assert imported & stages <= {stage, *ALLOWED_STAGE_IMPORTS[stage]}


def test_modules_have_no_import_cycle():
    graph = {module: find_imports(module) & MODULES for module in MODULES - FACADES}
    assert set(TopologicalSorter(graph).static_order()) >= graph.keys()  # raises CycleError


def test_sibling_packages_have_no_import_cycle():
    graph = defaultdict(set)
    for module in MODULES - FACADES:
        for imported in find_imports(module) & MODULES - FACADES:
            source, target = module.split("."), imported.split(".")
            for depth in range(2, min(len(source), len(target)) + 1):
                if source[:depth] != target[:depth]:
                    graph[".".join(source[:depth])].add(".".join(target[:depth]))
                    break
    assert set(TopologicalSorter(graph).static_order()) >= graph.keys()  # raises CycleError


def test_packages_have_at_most_14_modules():
    counts = Counter(parse_module(module)[1] for module in MODULES)
    assert [package for package, count in counts.items() if count > 14] in ([], ["purelr.cli"])


def test_package_docstring_lists_its_modules():
    for module in MODULES:
        package, name = parse_module(module)[1], module.rpartition(".")[2]
        is_listed_elsewhere = package in ("purelr", "purelr.slides", "purelr.cli")
        if module != package and not is_listed_elsewhere:
            assert f"{name}.py" in ast.get_docstring(parse_module(package)[0][0]), module


def test_lazy_modules_are_imported_at_top_level():
    """A misspelled entry in `__lazy_modules__` would silently make its import eager."""
    for module in MODULES:
        (tree, *_), package = parse_module(module)
        lazy_names, imported_names = [], []
        for statement in tree.body:
            match statement:
                case ast.Assign(targets=[ast.Name("__lazy_modules__")]):
                    lazy_names = ast.literal_eval(statement.value)
                case ast.Import(names=aliases):
                    imported_names += [alias.name for alias in aliases]
                case ast.ImportFrom(module=name, level=level):
                    imported_names.append(resolve_name("." * level + (name or ""), package))
        assert set(lazy_names) <= set(imported_names), module


def test_every_module_imports_with_standard_library_alone():
    names = MODULES.union(*map(find_imports, MODULES)) - {"sklearn.utils"}
    if sys.platform != "win32":
        names.remove("purelr.grading.sandbox.windows")
    program = f"import {', '.join(names)}"
    subprocess.run([sys.executable, "-ES", "-c", program], cwd=ROOT, check=True)


def test_slides_import_only_math():
    program = (
        f"import math, sys; before = {{*sys.modules}}; import {', '.join(list_modules('slides'))};"
        "print(*sys.modules.keys() - before)"
    )
    loaded = subprocess.check_output([sys.executable, "-ES", "-c", program], cwd=ROOT, text=True)
    assert {*loaded.split()} == {"purelr", *list_modules("slides")}


@pytest.mark.parametrize("part", sorted(ALLOWED_IMPORTS.keys() - {"cli"}))
def test_only_cli_prints_or_exits(part):
    nodes = [node for module in list_modules(part) for node in parse_module(module)[0]]
    calls = {ast.unparse(node.func) for node in nodes if isinstance(node, ast.Call)}
    assert not calls & {"print", "exit", "sys.exit"}
