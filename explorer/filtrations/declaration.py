"""A filtration as the front ends know it. They offer whatever is declared, and name none themselves."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path
from pkgutil import iter_modules
from typing import Any, ClassVar

import param

from explorer.data.dataset import Dataset
from explorer.data.space import MetricSpace
from explorer.filtrations.filtration import Filtration
from explorer.landscapes.grid import Axis
from explorer.settings import formatted, settings_of

_REGISTERED: dict[str, type["Declaration"]] = {}


class Declaration(param.Parameterized):
    """Subclass this to add a filtration. Each `param` attribute is one of its settings.

    Attributes
    ----------
    key : str
        The value of the setting `filtration` that chooses it.
    label : str
        Its name in menus and sentences.
    data : tuple of type
        The kinds of data that it takes.
    needs : str
        What it asks of the data, if `takes` refuses some of those kinds.
    rank : int
        Menus list filtrations by rank, and the first that suits the data and the settings is the default.
    shared : dict
        For each setting that the samples of a collection must share, what makes one value of theirs.
    public : str or None
        The function of `explorer` that takes the data and these settings, if there is one.
    functions : dict or None
        The names and labels of its built-in functions, if they are not those of points.
    one_function : bool
        Whether a second function is refused.
    """

    key: ClassVar[str]
    label: ClassVar[str]
    data: ClassVar[tuple[type[Dataset], ...]] = (MetricSpace,)
    needs: ClassVar[str] = "other data"
    rank: ClassVar[int] = 100
    shared: ClassVar[Mapping[str, Callable[[list[Any]], Any]]] = {}
    public: ClassVar[str | None] = None
    functions: ClassVar[Mapping[str, str] | None] = None
    one_function: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "key" in vars(cls):
            cls.register()

    @classmethod
    def register(cls) -> None:
        _REGISTERED[cls.key] = cls

    def build(self, data: Any) -> Filtration:
        """The filtration of `data` under these settings."""
        raise NotImplementedError

    @classmethod
    def takes(cls, data: Dataset) -> bool:
        """Whether to offer it for these data."""
        return isinstance(data, cls.data)

    @classmethod
    def applying(cls, values: Mapping[str, Any]) -> list[str]:
        """The settings that matter, given the others' values, in the order of the form."""
        return list(settings_of(cls))

    @classmethod
    def following(cls, before: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
        """What other settings must become when these change; None is the default."""
        return {}

    @classmethod
    def methods(cls, filtration: Filtration, data: str) -> str:
        """Its part of a methods paragraph. `data` is what to call the data."""
        values = [
            f"{name.replace('_', ' ')} {formatted(setting, filtration.settings[name])}"
            for name, setting in settings_of(cls).items()
            if filtration.settings.get(name) is not None and name != "max_scale"
        ]
        return cls.sentence(filtration, data) + f" ({', '.join(values)})" * bool(values)

    @classmethod
    def sentence(cls, filtration: Filtration, data: str, axes: Mapping[str, str] | None = None) -> str:
        """`axes` has words for the parameters that need more than their labels."""
        return f"the {cls.label} filtration of {data}, with {parameter_words(filtration.axes, axes)}"


def parameter_words(axes: Iterable[Axis], words: Mapping[str, str] | None = None) -> str:
    each = [(words or {}).get(axis.name, axis.label) + ", decreasing" * axis.downward for axis in axes]
    return "parameters " + " and ".join(each)


@cache
def _load() -> None:
    """Every file of this folder, and every package that has an entry point in "explorer.filtrations"."""
    for found in iter_modules([str(Path(__file__).parent)]):
        import_module(f"{__package__}.{found.name}")
    for entry in entry_points(group="explorer.filtrations"):
        entry.load()


def declarations() -> dict[str, type[Declaration]]:
    _load()
    return dict(sorted(_REGISTERED.items(), key=lambda item: item[1].rank))
