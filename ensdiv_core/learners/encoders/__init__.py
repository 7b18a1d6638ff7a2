"""Text, dates and categories with many values, turned into numbers that any learner takes."""
