"""The first release's home of `rotation_overshoot`."""

from locotune.models.hands.ringing import rotation_overshoot as rotation_overshoot
