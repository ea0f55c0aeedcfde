"""The fast trainer. Lesson 09 explains it."""
