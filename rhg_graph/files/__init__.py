"""Reading the files that people bring, and writing those they take away."""
