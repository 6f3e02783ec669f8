"""From marked hand-ins to what people read: grades, uploads, feedback, the class page, handouts."""
