"""The public site, built from a list of what is current and public."""
