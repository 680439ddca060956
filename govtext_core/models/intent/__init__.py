"""Intents from the style of a message, after Lavado, Cantador, Cortés-Cediel and Fernández (2021)."""

from govtext_core.models.intent.model import Intent

__all__ = ["Intent"]
