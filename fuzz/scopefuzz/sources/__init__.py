"""Where a campaign's programs come from: the generator, a user's files, or a lit suite."""
