"""Data that derives from the course secret: each student's own, and unseen data for their functions."""
