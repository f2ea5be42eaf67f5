"""The first release's name for what a model now says of itself."""

from locotune.core.model import Model
from locotune.core.ranges import Range


def usual_ranges(model: type[Model]) -> dict[str, Range]:
    return model.usual_ranges()
