"""Read purelr's own files: as text, or as the code listing of one function."""

import ast
import pkgutil

from .blocks import CodeListing


def read_resource(package: str, path: str) -> str:
    """Return the UTF-8 text of the file at `path` in `package`, with CRLF converted to LF.

    `package` may be in a zip archive.
    """
    return (pkgutil.get_data(package, path) or b"").decode().replace("\r\n", "\n")


def read_code_listing(dotted_name: str) -> CodeListing:
    """Return the listing of the top-level function `dotted_name`, read from its source file.

    A `dotted_name` of two components, such as "logistic.cost", is relative to `purelr.slides`.
    A longer one is relative to `purelr`.
    """
    module_name, function_name = dotted_name.rsplit(".", 1)
    if "." not in module_name:
        module_name = f"slides.{module_name}"
    path = module_name.replace(".", "/") + ".py"
    module_source = read_resource("purelr", path)
    function = next(
        node
        for node in ast.parse(module_source).body
        if isinstance(node, ast.FunctionDef) and node.name == function_name
    )
    code = "\n".join(module_source.splitlines()[function.lineno - 1 : function.end_lineno])
    location = f"purelr/{path}, line {function.lineno}"
    return CodeListing(location, code, simplify_function_source(code))


def simplify_function_source(code: str) -> str:
    """Remove the annotations, the docstring and the guards from the function in `code`.

    A guard is a statement `checks.something(...)`, which only rejects bad input. Comments are
    kept, because they hold the formulas.
    """
    [function] = ast.parse(code).body
    assert isinstance(function, ast.FunctionDef)
    lines = dict(enumerate(code.split("\n"), start=1))
    signature_end = (function.returns or function).lineno
    removed_line_numbers = set(range(1, signature_end + 1))
    for node in ast.walk(function):
        match node:
            case ast.Expr(value) if is_docstring_or_guard(value):
                removed_line_numbers.update(range(node.lineno, (node.end_lineno or 0) + 1))
            case ast.arg():
                node.annotation = None
            case ast.AnnAssign(annotation=annotation):
                annotation_text = f": {ast.unparse(annotation)} ="
                lines[node.lineno] = lines[node.lineno].replace(annotation_text, " =", 1)
    body = [line for line_number, line in lines.items() if line_number not in removed_line_numbers]
    return "\n".join([f"def {function.name}({ast.unparse(function.args)}):", *body])


def is_docstring_or_guard(expression: ast.expr) -> bool:
    """Whether `expression` is a constant or a call of a function in `checks`."""
    if isinstance(expression, ast.Call):
        return ast.unparse(expression.func).startswith("checks.")
    return isinstance(expression, ast.Constant)
