"""What the pipeline keeps under results/: where each file is, and how it is written and read."""
