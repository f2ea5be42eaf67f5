"""Hands that follow a tracked pose."""

from locotune.models.hands.builtin import JointHand, PDHand, PIDHand, StablePDHand, VelocityHand

__all__ = ["JointHand", "PDHand", "PIDHand", "StablePDHand", "VelocityHand"]
