"""From a folder or a course platform's zip to one plain folder of files per student."""
