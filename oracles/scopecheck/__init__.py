"""Oracles that judge what a compiler did to a program. Internal to scopefuzz."""

__all__: list[str] = []
