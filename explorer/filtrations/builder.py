"""The filtration that named settings ask for."""

from collections.abc import Iterable
from typing import Any

from explorer.data.arrays import from_array
from explorer.data.dataset import Dataset
from explorer.errors import InputError
from explorer.filtrations.declaration import Declaration, declarations
from explorer.filtrations.filtration import Filtration
from explorer.filtrations.valuation import FunctionDeclaration
from explorer.settings import assign, settings_of
from explorer.words import named


def build(data: Any, filtration: str | None = None, **given: Any) -> Filtration:
    """With no `filtration`, the one that suits the data and the settings. These override a file's own."""
    if isinstance(data, Filtration):
        return _rebuilt(data, filtration, given)
    data = data if isinstance(data, Dataset) else from_array(data)
    return built(declared(type(data), filtration, given), data)


def declared(data: type[Dataset], filtration: str | None, given: dict[str, Any]) -> Declaration:
    kind = chosen(data, filtration, given)
    for name in given.keys() - settings_of(kind).keys():
        raise InputError(named(name) + f" does not apply to the {kind.key} filtration; leave it unset.")
    declaration = kind()
    assign(declaration, given)
    return declaration


def built(declaration: Declaration, data: Dataset) -> Filtration:
    found, own = declaration.build(data), settings_of(type(declaration))
    if found.name == declaration.key:
        return found
    return found.renamed(declaration.key, {name: getattr(declaration, name) for name in own})


def suiting(data: type[Dataset]) -> list[type[Declaration]]:
    return [kind for kind in declarations().values() if issubclass(data, kind.data)]


def chosen(
    data: type[Dataset], key: str | None, given: Iterable[str] = (), original: str | None = None
) -> type[Declaration]:
    """The one named; or else the `original`, or the first that suits the data, if it has these settings."""
    kinds, suited = declarations(), suiting(data)
    if key is None:
        suited.sort(key=lambda kind: kind.key != original)
        return next((kind for kind in suited if set(given) <= settings_of(kind).keys()), suited[0])
    if key not in kinds:
        raise InputError(named("filtration") + f" must be one of {', '.join(kinds)}, not {key!r}.")
    if kinds[key] not in suited:
        keys = " or ".join(kind.key for kind in suited)
        raise InputError(f"{data.called.capitalize()} takes the {keys} filtration, not {key}.")
    return kinds[key]


def _rebuilt(original: Filtration, key: str | None, given: dict[str, Any]) -> Filtration:
    if not given and key in (None, original.name):
        return original
    if original.dataset is None:
        raise InputError(
            named(next(iter(given), "filtration"))
            + f" does not apply: the file gives a whole {original.name}. Leave it unset."
        )
    kind = chosen(type(original.dataset), key, given, original.name)
    before = {**original.settings, "max_scale": original.given_cap}
    # A file's function also orders its points in another filtration that takes one.
    alike = kind.key == original.name or all(
        issubclass(each, FunctionDeclaration) for each in (kind, declarations().get(original.name, object))
    )
    names = [name for name in settings_of(kind) if alike or name == "max_scale"]
    values = {name: before.get(name) for name in names} | kind.following(before, given) | given
    values = {name: value for name, value in values.items() if value is not None}
    return build(original.dataset, kind.key, **values).with_defaults(degree=original.default_degree)
