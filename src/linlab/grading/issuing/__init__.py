"""What students are given, and the record of it that grading goes by."""
