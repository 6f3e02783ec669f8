"""What runs a rule: its start, its limits, the record of its updates, and the name of its ending."""
