"""Hand a tuned model back: as a script for Unity or Godot, as inspector values, or as JSON."""

from locotune.export.components import logger, unity, unity_text
from locotune.export.for_godot import godot, godot_text
from locotune.export.model_json import from_json, to_json
from locotune.export.scripts import NoScriptWarning

__all__ = ["NoScriptWarning", "from_json", "godot", "logger", "to_json", "unity"]

# What gives the text of a script, by the end of its file's name.
SCRIPTS = {".cs": unity_text, ".gd": godot_text, ".txt": unity_text}
