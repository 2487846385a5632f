"""What passes between Python and the page. assets/messages.d.ts has the page's side."""

from typing import Any, Literal, NotRequired, TypedDict

ViewName = Literal["explore", "groups", "map"]


class Change(TypedDict):
    """`values` are as in the address. If `moving`, the frame may be coarse; if `brief`, it is all."""

    action: Literal["change"]
    values: dict[str, str]
    serial: int
    moving: bool
    brief: bool


class Press(TypedDict):
    action: Literal["hello", "cancel", "compare", "enter", "compare_slides"]


class Download(TypedDict):
    """`layout` has the user's choices for a figure."""

    action: Literal["download"]
    what: str
    layout: NotRequired[dict[str, Any]]


class Look(TypedDict):
    """The window of the slide that is on screen, and its longer side in pixels."""

    action: Literal["look"]
    window: list[list[float]]
    side: int


class Opening(TypedDict):
    """Of a tile or a sample, in Explore."""

    action: Literal["open"]
    name: str


class Uploaded(TypedDict):
    action: Literal["uploaded"]
    keys: list[str]
    replacing: NotRequired[dict[str, str]]  # for some of them, the upload whose place it is to take


class Removal(TypedDict):
    """Of one upload; with no key, of all."""

    action: Literal["remove_uploads"]
    key: NotRequired[str]


class Ping(TypedDict):
    """Asks whether the connection still holds."""

    action: Literal["ping"]


ToView = Change | Press | Download | Look | Opening


class Addressed(TypedDict):
    view: ViewName
    message: ToView | Uploaded | Removal | Ping


class Field(TypedDict):
    """A control. It sends its text under `name`, along with `also`; `id` tells apart several of one name.

    An option is its text, its label, and true if it cannot be chosen.
    """

    kind: Literal["text", "select", "check", "checklist", "segments"]
    name: str
    label: str
    help: str
    value: str
    id: NotRequired[str]
    placeholder: NotRequired[str]
    options: NotRequired[list[tuple[str, str] | tuple[str, str, bool]]]
    chosen: NotRequired[list[str]]
    instant: NotRequired[bool]
    also: NotRequired[dict[str, str]]
    wide: NotRequired[bool]
    wanted: NotRequired[bool]


class Fieldset(TypedDict):
    title: str
    fields: list[Field]


class Offer(TypedDict):
    """A setting that a button would give."""

    label: str
    name: str
    value: str


class Problem(TypedDict):
    """With `undo`, the last good view is on screen. `to` is the serial that it answers.

    With `again`, the work was cancelled, and a button starts it again.
    """

    text: str
    undo: NotRequired[bool]
    to: NotRequired[int]
    cap: NotRequired[Offer | None]
    again: NotRequired[bool]


class Status(TypedDict):
    stage: str
    done: NotRequired[int]
    total: NotRequired[int]
    left: NotRequired[float | None]


class Upload(TypedDict):
    """`expires` is in seconds since 1970."""

    key: str
    name: str
    expires: float


class File(TypedDict):
    name: str
    content: bytes


class Update(TypedDict, total=False):
    """Only what has changed is sent. `done` is the serial of the last change that has been answered."""

    form: list[Fieldset]
    status: Status | None
    error: Problem | None
    query: str  # a view's part of the address, which the page gets as a whole
    address: str
    pong: bool
    done: int
    file: File
    code: str
    preview: dict[str, Any]  # of a figure
    tab: ViewName
    uploads: list[Upload]
    # Explore's; each overlay adds its own, under its name
    loading: bool
    unfinished: bool
    coarsens: bool  # whether a moving slider gets a coarser frame
    studies: list[dict[str, Any]]
    gallery: dict[str, Any] | None
    frame: dict[str, Any]
    rest: list[Any] | None  # all the landscapes of a frame that came with the first few
    view: dict[str, Any]
    # Of the views that draw a slide
    image: dict[str, Any] | None
    overview: dict[str, Any] | None
    detail: dict[str, Any] | None
    # The map's
    map: "Update"
    tiles: dict[str, Any] | None
    # Compare groups'
    groups: "Update"
    toolbar: list[Field]
    stale: bool
    remark: str


def download_name(stem: str, what: str) -> str:
    """A store is a folder, so it is sent zipped."""
    return f"{stem}-{what}.zip" if what.endswith(".zarr") else f"{stem}-{what}"
