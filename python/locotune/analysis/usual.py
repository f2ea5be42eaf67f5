"""The first release's names for what a model now says of itself."""

from locotune.core.model import Model
from locotune.core.parameters import Parameter
from locotune.core.ranges import Range
from locotune.models.hands.ringing import MOST_OVERSHOOT as MOST_OVERSHOOT

around = Parameter.around


def usual_ranges(model: type[Model]) -> dict[str, Range]:
    return model.usual_ranges()
