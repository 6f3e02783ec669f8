"""The code that shares a process with students' programs.

It is loaded as the top-level package `guest`, so it imports nothing of linlab, and itself relatively.
"""
