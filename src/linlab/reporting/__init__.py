"""Stored results and a template to Markdown, and Markdown to HTML, PDF and Word."""
