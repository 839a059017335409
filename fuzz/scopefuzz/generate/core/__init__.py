"""The builder and its scope, the features, and the helpers that every family of statements uses."""
