"""The record of a finding, what tells one from another, and where they are kept."""
