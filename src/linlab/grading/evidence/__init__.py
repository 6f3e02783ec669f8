"""From a hand-in's files and what its programs do, to answers. Knows nothing of right and wrong."""
