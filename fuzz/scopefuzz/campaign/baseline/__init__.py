"""What a campaign does with a second build of the compiler to compare with."""
