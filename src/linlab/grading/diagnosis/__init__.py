"""Finding out how an answer came about, by running the same methods as the pipeline."""
