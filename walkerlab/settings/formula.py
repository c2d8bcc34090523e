"""A reward formula: a sum of terms over named quantities. See docs/goals.md.

Python's parser reads the text, and only the few kinds of node in `_compiled` are given a meaning.
Nothing is ever passed to `eval`, so a formula from a link or a bundle is safe to run.
"""

import ast
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from walkerlab.errors import LabError
from walkerlab.settings.names import meant_by
from walkerlab.settings.quantities import QUANTITIES, Values, trial_values, with_legs_swapped

MAX_LETTERS, MAX_TERMS, MAX_DEPTH = 500, 12, 30
LARGEST_TERM = 1e6  # in one step

# Each with the number of its arguments.
FUNCTIONS: dict[str, tuple[Callable[..., Any], int]] = {
    **{
        name: (getattr(np, name), 1) for name in ("abs", "sqrt", "exp", "log", "sin", "cos", "tanh")
    },
    "min": (np.minimum, 2),
    "max": (np.maximum, 2),
    "clip": (np.clip, 3),
}
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Eq: np.equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
    ast.NotEq: np.not_equal,
}
_AS_IN_PRINT = str.maketrans({"−": "-", "–": "-", "×": "*", "·": "*", "^": "**", "²": "**2"})

Compiled = Callable[[Values], Any]


class FormulaError(LabError, ValueError):
    """`piece` is the part of the formula that is at fault, if one is."""

    def __init__(self, message: str, piece: str = "") -> None:
        super().__init__(message)
        self.piece = piece


@dataclass(frozen=True, eq=False)
class Formula:
    text: str  # in one spelling
    labels: tuple[str, ...]  # each term, with its sign
    compiled: tuple[Compiled, ...]

    def terms(self, values: Values) -> NDArray[Any]:
        """[row, term]: what each term pays."""
        paid = np.empty((len(values["progress"]), len(self.compiled)))
        with np.errstate(all="ignore"):
            for column, term in enumerate(self.compiled):
                paid[:, column] = term(values)
        if not (is_sound := np.abs(paid) <= LARGEST_TERM).all():
            row, column = np.argwhere(~is_sound)[0].tolist()
            raise _unsound(self.labels[column], paid[row, column], values, row)
        return paid

    @property
    def treats_legs_alike(self) -> bool:
        trials = trial_values()
        return np.allclose(self.terms(trials).sum(1), self.terms(with_legs_swapped(trials)).sum(1))


@lru_cache(maxsize=256)
def parse_formula(text: str) -> Formula:
    tree = _tree(text)
    _compiled(tree)  # so that all below may trust the tree
    terms = _signed_terms(tree)
    if len(terms) > MAX_TERMS:
        raise FormulaError(f"it may have {MAX_TERMS} terms at most; brackets join terms into one")
    labels = tuple(map(ast.unparse, terms))
    formula = Formula(_short(ast.unparse(tree)), labels, tuple(map(_compiled, terms)))
    formula.terms(trial_values())
    return formula


def _short(text: str) -> str:
    if len(text) > MAX_LETTERS:
        raise FormulaError(f"it may have {MAX_LETTERS} characters at most")
    return text


def _tree(text: str) -> ast.expr:
    text = " ".join(_short(text).translate(_AS_IN_PRINT).lower().split())
    if stranger := next((c for c in text if c in "#'\"\\" or not c.isascii()), None):
        raise FormulaError(f"{stranger!r} has no meaning in a formula", stranger)
    try:
        with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
            return ast.parse(text, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        if text.count("(") != text.count(")"):
            raise FormulaError("its brackets do not match") from None
        rest = text[(getattr(error, "offset", 0) or len(text) + 1) - 1 :][:20]
        place = f"at {rest!r}" if rest else "at its end"
        raise FormulaError(
            f"it cannot be read {place}; is a * or a number missing?", rest
        ) from None


def _signed_terms(node: ast.expr) -> list[ast.expr]:
    if not (isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub)):
        return [node]
    last = _negated(node.right) if isinstance(node.op, ast.Sub) else node.right
    return [*_signed_terms(node.left), last]


def _negated(node: ast.expr) -> ast.expr:
    """The sign goes on the first factor, so that the term reads -2 * x and not -(2 * x)."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult | ast.Div):
        return ast.BinOp(_negated(node.left), node.op, node.right)
    return ast.UnaryOp(ast.USub(), node)


def _compiled(node: ast.expr, depth: int = 0) -> Compiled:
    """A function from the quantities' values to this node's."""

    def applied(function: Callable[..., Any], *arguments: ast.expr) -> Compiled:
        parts = [_compiled(argument, depth + 1) for argument in arguments]
        return lambda values: function(*[part(values) for part in parts])

    if depth > MAX_DEPTH:
        raise FormulaError("it is nested too deeply")
    match node:
        case ast.Constant(int() | float() as number) if abs(number) < 1e300:
            return lambda _: float(number)
        case ast.Name(name) if name in QUANTITIES:
            return lambda values: values[name]
        case ast.Name(name):
            raise _unknown("quantity", name, list(QUANTITIES))
        case ast.UnaryOp(operator, operand) if type(operator) in _OPERATORS:
            return applied(_OPERATORS[type(operator)], operand)
        case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
            return applied(_OPERATORS[type(operator)], left, right)
        case ast.Compare(left, operators, rights) if {*map(type, operators)} <= _OPERATORS.keys():
            return applied(lambda *sides: _all_hold(operators, sides), left, *rights)
        case ast.IfExp(test, if_true, if_false):
            return applied(np.where, test, if_true, if_false)
        case ast.Call(ast.Name(name), arguments, []) if name in FUNCTIONS:
            function, count = FUNCTIONS[name]
            if len(arguments) != count:
                raise FormulaError(f"{name} takes {count} value{'s' if count > 1 else ''}", name)
            return applied(function, *arguments)
        case ast.Call(ast.Name(name)) if name not in FUNCTIONS:
            raise _unknown("function", name, list(FUNCTIONS))
        case ast.Tuple():
            raise FormulaError("it has a comma out of place; write decimals as 1.5", ",")
    raise _not_allowed(node)


def _all_hold(comparisons: list[ast.cmpop], sides: tuple[Any, ...]) -> Any:
    """1 where a chain such as `1 < speed < 2` is true, and 0 elsewhere."""
    links = zip(comparisons, sides, sides[1:], strict=False)
    return reduce(np.multiply, (_OPERATORS[type(how)](a, b) for how, a, b in links), 1.0)


def _unknown(kind: str, name: str, known: list[str]) -> FormulaError:
    reordered = (other for other in known if {*other.split("_")} == {*name.split("_")})
    meant = next(reordered, None) or meant_by(name, known)
    hint = f" (try {meant})" if meant else ""
    return FormulaError(f"there is no {kind} {name!r}{hint}", name)


def _not_allowed(node: ast.expr) -> FormulaError:
    try:
        piece = ast.unparse(node)
    except RecursionError:
        return FormulaError("it is nested too deeply")
    allowed = "numbers, quantities, + - * / **, comparisons, if-else and the listed functions"
    return FormulaError(f"{piece!r} is not allowed; use {allowed}", piece)


def _unsound(label: str, value: float, values: Values, row: int) -> FormulaError:
    names = {node.id for node in ast.walk(_tree(label)) if isinstance(node, ast.Name)}
    state = " and ".join(f"{name} is {values[name][row]:.3g}" for name in values if name in names)
    fault = f"is beyond ±{LARGEST_TERM:,.0f}" if np.isfinite(value) else "is not finite"
    when = f" when {state}" if state else ""
    return FormulaError(f"the term {label} {fault}{when}", label)
