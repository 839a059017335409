"""Making a failing program small. `search` is the engine; the other modules propose edits."""
