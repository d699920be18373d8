"""Small faults for a module, one at a time, and how to put one into the running program."""

import ast
import copy
import gc
import itertools
import sys
import types
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

_SWAPS = {
    ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt,
    ast.Eq: ast.NotEq, ast.NotEq: ast.Eq, ast.Is: ast.IsNot, ast.IsNot: ast.Is,
    ast.In: ast.NotIn, ast.NotIn: ast.In, ast.And: ast.Or, ast.Or: ast.And,
    ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult,
}  # fmt: skip
_OPPOSITES = {"min": "max", "minimum": "maximum", "any": "all"}
_OPPOSITES |= {other: one for one, other in _OPPOSITES.items()}


class BrokenImportError(Exception):
    """With this mutant its module would not load, which any test would notice."""


@dataclass(frozen=True)
class Mutant:
    name: str  # without line numbers, so that it outlives edits elsewhere
    path: Path
    holder: ast.FunctionDef | ast.Assign  # a function, or a module's constant
    node: ast.AST
    replacement: ast.AST

    @property
    def runs_once(self) -> bool:
        """A constant or a cached function, which a test can depend on without running it."""
        decorators = map(ast.unparse, getattr(self.holder, "decorator_list", []))
        return isinstance(self.holder, ast.Assign) or any(
            name.startswith(("cache", "lru_cache")) and name != "cached_property"
            for name in decorators
        )

    @property
    def lines(self) -> range:
        """Unless it runs once, a test that runs none of these cannot tell."""
        if isinstance(self.holder, ast.Assign):
            return range(1, 10_000)
        statements = (s for s in ast.walk(self.holder) if isinstance(s, ast.stmt))
        first = max(s.lineno for s in statements if s.lineno <= self.node.lineno)
        return range(first, self.node.end_lineno + 1)

    def apply(self, tree: ast.Module) -> None:
        """Change the module that is loaded, for good."""
        mutated = copy.deepcopy(tree, {id(self.node): self.replacement})
        if isinstance(self.holder, ast.Assign):
            self._rebind(ast.fix_missing_locations(mutated), tree.body.index(self.holder))
            return
        codes = {}
        pending = [compile(ast.fix_missing_locations(mutated), str(self.path), "exec")]
        while pending:
            code = pending.pop()
            codes[code.co_qualname, code.co_firstlineno] = code
            pending += [each for each in code.co_consts if isinstance(each, types.CodeType)]
        for function in functions_of(self.path):
            old = function.__code__
            new = codes.get((old.co_qualname, old.co_firstlineno))
            if new and old.co_name == self.holder.name:
                function.__code__ = new

    def _rebind(self, tree: ast.Module, first: int) -> None:
        """Also the constants and default arguments that were worked out from this one."""
        modules = [m for key, m in sys.modules.items() if key.startswith("core.")]
        home = next(module for module in modules if module.__file__ == str(self.path))
        before, changed = dict(vars(home)), set[str]()
        for top in tree.body[first:]:
            if isinstance(top, ast.Assign) and (not changed or changed & _names(top.value)):
                try:
                    exec(ast.unparse(top), vars(home))
                except (ArithmeticError, LookupError, TypeError, ValueError) as error:
                    raise BrokenImportError from error
                changed |= _names(top.targets[0])
        for module, name in itertools.product(modules, changed):
            if vars(module).get(name) is before[name]:
                vars(module)[name] = vars(home)[name]
        for node in ast.walk(tree):
            defaults = node.args.defaults if isinstance(node, ast.FunctionDef) else []
            if any(changed & _names(default) for default in defaults):
                line = min(part.lineno for part in (node, *node.decorator_list))
                values = tuple(eval(ast.unparse(default), vars(home)) for default in defaults)
                for function in functions_of(self.path):
                    if function.__code__.co_firstlineno == line:
                        function.__defaults__ = values


def mutants_of(path: Path, tree: ast.Module) -> Iterator[Mutant]:
    seen = Counter[str]()
    members = (m for top in tree.body for m in (top.body if isinstance(top, ast.ClassDef) else []))
    constants = [top for top in tree.body if isinstance(top, ast.Assign)]
    functions = [top for top in (*tree.body, *members) if isinstance(top, ast.FunctionDef)]
    for holder in (*constants, *functions):
        where = getattr(holder, "name", None) or ast.unparse(holder.targets[0])
        for part in [holder.value] if holder in constants else holder.body:
            for node in _walk(part):
                for replacement in _variants(node):
                    name = f"{path.stem}.{where}: {_brief(node)} => {_brief(replacement)}"
                    seen[name] += 1
                    name += f" #{seen[name]}" * (seen[name] > 1)
                    yield Mutant(name, path, holder, node, ast.copy_location(replacement, node))


@cache
def functions_of(path: Path) -> list[types.FunctionType]:
    functions = (each for each in gc.get_objects() if type(each) is types.FunctionType)
    return [function for function in functions if function.__code__.co_filename == str(path)]


def _names(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


def _walk(node: ast.AST) -> Iterator[ast.AST]:
    """All but wording, annotations and assertions."""
    if isinstance(node, ast.JoinedStr | ast.Assert):
        return
    yield node
    for child in ast.iter_child_nodes(node):
        if child is not getattr(node, "annotation", None):
            yield from _walk(child)


def _variants(node: ast.AST) -> Iterator[ast.AST]:
    def changed(**fields: object) -> ast.AST:
        twin = copy.copy(node)
        vars(twin).update(fields)
        return twin

    match node:
        case ast.Compare(ops=ops):
            for index, op in enumerate(ops):
                yield changed(ops=[*ops[:index], _SWAPS[type(op)](), *ops[index + 1 :]])
        case ast.BoolOp(op=op) | ast.BinOp(op=op) | ast.AugAssign(op=op) if type(op) in _SWAPS:
            yield changed(op=_SWAPS[type(op)]())
        case ast.UnaryOp(op=ast.Not() | ast.Invert()):
            yield node.operand
        case ast.If() | ast.IfExp():
            yield changed(test=ast.Constant(False))
            yield changed(test=ast.Constant(True))
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=float(value)):
            yield ast.Constant(2 * value or 1.0)
        case ast.Call(func=ast.Name(id="abs"), args=[argument]):
            yield argument
        case ast.Name(id=name) if name in _OPPOSITES:
            yield changed(id=_OPPOSITES[name])
        case ast.Attribute(attr=name) if name in _OPPOSITES:
            yield changed(attr=_OPPOSITES[name])
        case ast.Expr(value=ast.Call()) if "super" in _names(node):
            yield ast.Expr(ast.Name("super", ast.Load()))  # without the name, its closure differs
        case ast.Expr(value=ast.Call()) | ast.Raise():
            yield ast.Pass()


def _brief(node: ast.AST) -> str:
    text = ast.unparse(node.test if isinstance(node, ast.If | ast.IfExp) else node)
    return text if len(text) <= 70 else f"{text[:45]}…{text[-24:]}"
