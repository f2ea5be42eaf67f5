"""Hand a tuned model back: as a Unity component, as inspector values, or as JSON."""

from locotune.export.components import logger, unity
from locotune.export.model_json import from_json, to_json

__all__ = ["from_json", "logger", "to_json", "unity"]
